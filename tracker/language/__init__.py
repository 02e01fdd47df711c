"""The command language of the shell, scripts, the TUI's command bar and the Python API.

`tokenizer` splits a line into words. `parser` matches them against `grammar` and returns one of
the forms in `parsed` or `queries`, without reading any state or file. `resolver` turns a parsed
command into a typed one for a given state. `printer` goes back from an event to words.
"""
