"""From the sheets as they were typed to a checked plant, inflow series and dispatch chart."""
