"""The model of input from code."""

from math import hypot

from tests.model.reference_stack import DOWN, REST, sum_vectors


class CodeInput:
    """What code has asked of a slot or an entity."""

    def __init__(self):
        self.pressed, self.vectors, self.held = set(), {}, set()
        self.disabled = set()

    def apply_call(self, call, action=None, vector=None):
        if call == "press":
            self.pressed.add(action)
        elif call == "disable_action":
            self.disabled.add(action)
        elif call == "enable_action":
            self.disabled.discard(action)
        elif call == "set_vector":
            self.vectors[action] = sum_vectors([vector])
        else:
            self.pressed = {a for a in self.pressed if action not in (None, a)}
            self.vectors = {a: v for a, v in self.vectors.items() if action not in (None, a)}
        self.held = self.pressed | {
            a for a, v in self.vectors.items() if hypot(*v) >= (0.4 if a in self.held else 0.5)
        }

    def get_vector(self, action):
        vector = self.vectors.get(action, REST)
        return DOWN if vector == REST and action in self.pressed else vector
