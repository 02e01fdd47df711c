"""Resolving the text in a parsed command or query against a state or a stream."""
