"""The SQLite file that records a batch, a tuning run or a person's games."""
