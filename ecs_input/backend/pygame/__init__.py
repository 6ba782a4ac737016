"""The backend for pygame-ce. It calls only the public methods of ``Devices``."""
