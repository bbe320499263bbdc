"""Every source of labelled positions, for Texel's method and for networks alike."""
