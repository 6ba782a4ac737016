"""The rules for pointing at things and moving a focus among them, for any menu."""
