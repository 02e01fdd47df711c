"""The application service: the public `Campaign`, and the use cases behind it."""
