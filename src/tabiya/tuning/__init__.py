"""Fitting a configuration's values, by Texel's method or by SPSA."""
