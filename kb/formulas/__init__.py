"""What is done with a formula as it is written, besides typesetting it: lint and mutation."""
