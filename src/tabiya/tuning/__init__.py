"""Improving a configuration: by Texel's method, SPSA, screening or training a network."""
