"""The configuration's models and its YAML loader."""
