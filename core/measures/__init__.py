"""The trade's quantities, shared by the analyses."""
