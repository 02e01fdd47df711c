"""Typed commands, events and state, with `decide_events` and `evolve_state`.

This package performs no I/O, reads no clock and parses no text.
"""
