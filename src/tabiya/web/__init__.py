"""What every HTML page shares: templates, styles, scripts and the board."""
