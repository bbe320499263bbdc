"""Xiangqi in 128-bit bitboards. Bit 0 is a0 and bit 89 is i9."""
