"""Immutable values: controls, sources, modifiers, vectors, action ids and edges."""
