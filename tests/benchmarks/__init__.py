"""The benchmark: `python -m tests.benchmarks`. It reports ratios, and no test depends on it."""
