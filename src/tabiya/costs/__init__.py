"""What players spend to reach a depth on the same positions."""
