"""What the solver knows of chess in particular. Each shortcut passes over only what cannot be a solution."""
