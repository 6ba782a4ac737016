"""The match itself. The same input always gives the same match."""
