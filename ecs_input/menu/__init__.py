"""The logic of the controls menu. It needs no pygame."""
