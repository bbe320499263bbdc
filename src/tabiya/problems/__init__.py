"""Direct mates, selfmates and helpmates."""
