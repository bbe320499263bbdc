"""Chess in bitboards. Bit 0 is a1 and bit 63 is h8."""
