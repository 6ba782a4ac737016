"""What connects a windowing toolkit to ``Devices``."""
