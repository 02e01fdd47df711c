"""Tests of the documentation's examples and links, and the generator of its reference pages."""
