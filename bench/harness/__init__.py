"""Times ad-host beside its peers, and prints the tables."""
