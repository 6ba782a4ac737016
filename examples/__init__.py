"""Sample games. Run one with ``python -m examples.NAME``."""
