"""The facade over the kernel: limits, clocks, pondering and the choice of book moves."""
