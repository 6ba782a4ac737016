"""The components that a game puts on its entities."""
