"""The criteria of the xiangqi evaluation. Each scores one side."""
