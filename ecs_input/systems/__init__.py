"""The processors, and the delivery of input to entities."""
