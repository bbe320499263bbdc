"""What users write criteria with. ``chess`` and ``xiangqi`` are public; docs/criteria-helpers.md lists their names."""
