"""Customer groups by DBSCAN, and load types with peak-shifting advice."""
