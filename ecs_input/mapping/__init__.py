"""Which controls drive which actions: maps, contexts, conflicts, notation and display names."""
