"""Random commands for the touch screen."""

from ecs_input import OnScreenButton, OnScreenStick, PadStick

FINGERS = range(3)
#: They overlap, and leave the top of the picture free.
_AREAS = ((0, 0.5, 0.5, 0.5), (0.25, 0.5, 0.5, 0.5), (0.5, 0.75, 0.5, 0.25))
#: None is on the border of an area.
_COORDINATES = (0.1, 0.12, 0.3, 0.4, 0.6, 0.62, 0.9)
_SIZES = ((320, 200), (200, 400))


class TouchGenerator:
    """Generates fingers, and on-screen controls that act as a stick or as one of ``buttons``."""

    def __init__(self, random, buttons):
        self.random, self.choose, self.buttons = random, random.choice, buttons
        self.fingers = set()

    def generate_command(self):
        roll, finger = self.random.random(), self.choose(FINGERS)
        if roll < 0.06:
            return self.set_screen_control()
        if roll < 0.08:
            return "resize", *self.choose(_SIZES)
        if finger not in self.fingers:
            self.fingers.add(finger)
            return "press_finger", finger, self._choose_position()
        if roll < 0.6:
            moved = {finger, self.choose(FINGERS)}
            return "move_fingers", {each: self._choose_position() for each in moved}
        self.fingers.remove(finger)
        return "release_finger", finger, roll > 0.95

    def set_screen_control(self):
        area, roll = self.choose(_AREAS), self.random.random()
        if roll < 0.15:
            control = None
        elif roll < 0.65 and self.buttons:
            control = OnScreenButton(self.choose(self.buttons), area)
        else:
            control = OnScreenStick(self.choose(list(PadStick)), area)
        return "set_screen_control", self.random.randrange(4), control, self.choose((0, 0, 1, None))

    def _choose_position(self):
        return self.choose(_COORDINATES), self.choose(_COORDINATES)
