"""Development tools; none of this is shipped."""
