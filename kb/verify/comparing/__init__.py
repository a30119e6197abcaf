"""What lies behind `kb.expect`. numpy, sympy and mpmath load only when a value needs them."""
