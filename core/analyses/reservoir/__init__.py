"""Operating rules for a hydropower reservoir."""
