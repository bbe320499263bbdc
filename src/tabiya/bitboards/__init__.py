"""What users write criteria and rules with. ``chess`` and ``xiangqi`` are public: see docs/reference/own-code.md."""
