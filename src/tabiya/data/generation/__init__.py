"""Training games, played wholly inside the kernel, or else by an outside program."""
