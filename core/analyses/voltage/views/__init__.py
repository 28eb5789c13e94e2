"""Charts, and what a click opens."""
