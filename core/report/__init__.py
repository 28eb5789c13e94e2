"""The county report, composed from the analyses."""
