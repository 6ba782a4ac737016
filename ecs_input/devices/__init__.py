"""The keyboard, the mouse and the pads, and the public calls that report their events."""
