"""Searches over the rules. They return typed commands and record nothing."""
