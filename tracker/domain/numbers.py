"""Conversion of exact numbers for JSON and for display."""

from fractions import Fraction


def simplify_number(number: float | Fraction) -> int | float:
    """Return an `int` if `number` is whole, so that it prints without '.0', else a `float`."""
    return int(number) if number == int(number) else float(number)


def format_signed(number: float | Fraction) -> str:
    """Format '+2', '-1.5' or '0'."""
    return f"{simplify_number(number):+}" if number else "0"
