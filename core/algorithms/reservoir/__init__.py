"""Monthly operation of one hydropower reservoir. Inflow is year x month, in m³/s; month 0 is January."""
