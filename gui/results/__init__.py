"""Shows any Result."""
