"""What plays a worker's share of the training games."""
