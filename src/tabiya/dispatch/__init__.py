"""`status` and `resume`, which take a session of any kind and hand it to the code for that kind."""
