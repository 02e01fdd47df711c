"""Import and export: files to commands, and the log or a state to files."""
