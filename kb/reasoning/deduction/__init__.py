"""What follows from the statements that have `states`."""
