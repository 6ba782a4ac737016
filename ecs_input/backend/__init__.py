"""What connects a windowing toolkit to ``Devices``."""

from ecs_input.backend.ime_hint import set_ime_variable

set_ime_variable()
