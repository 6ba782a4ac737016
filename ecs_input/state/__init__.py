"""Input as data: the sample between ticks, each tick's state, frames and the event queue."""
