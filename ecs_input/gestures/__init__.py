"""Actions that are derived from other actions. The built-in gestures use only ``base``."""
