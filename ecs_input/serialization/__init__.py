"""Frames and recordings as bytes. Only this package knows their packed layouts."""
