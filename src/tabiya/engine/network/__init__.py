"""Networks: their shape, their files, their layout for play, and their learners."""
