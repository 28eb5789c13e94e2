"""Learning from causes that staff have confirmed in the field."""
