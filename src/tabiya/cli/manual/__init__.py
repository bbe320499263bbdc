"""The man pages and the reference pages, generated from the commands and the models."""
