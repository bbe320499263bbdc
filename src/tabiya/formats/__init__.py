"""PGN, EPD and Polyglot files, and the text layer beneath them."""
