"""The sentence grammar.

`interpreter` splits a line into clauses, and each clause into steps: the same parsed commands
that the verb-first forms give. The caller executes each step before it takes the next, so a later
clause sees the result of an earlier one.
"""
