"""Text about bindings, for players and developers. It needs no pygame."""
