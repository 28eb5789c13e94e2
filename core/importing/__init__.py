"""Files to recognised, typed tables."""
