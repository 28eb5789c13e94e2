"""Low voltage: who suffers, why, and the cheapest remedy."""
