"""The log with its corrections applied, and the state at each position of the result."""
