"""The playing screen and the line mode."""
