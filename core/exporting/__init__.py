"""Results to workbooks."""
