"""Move trees, explanations of the evaluation, and test suites."""
