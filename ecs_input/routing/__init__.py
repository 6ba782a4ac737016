"""Turns the events of controls into actions, through the stack of each slot."""
