"""Seeded random use of a keyboard, a mouse and a pad."""

from ecs_input import Key, MouseButton, PadAxis, PadButton

BUTTONS = [
    Key.W,
    Key.D,
    Key.SPACE,
    Key.F,
    MouseButton.LEFT,
    PadButton.FACE_SOUTH,
    PadButton.DPAD_UP,
]


def send_random_input(rig, random, rate=0.6):
    while random.random() < rate:
        match random.randrange(5):
            case 0 | 1:
                random.choice([rig.press, rig.release])(random.choice(BUTTONS))
            case 2:
                axis, value = random.choice(list(PadAxis)), random.choice([0, 1, random.random()])
                rig.move(axis, value if axis.value > 3 else value * random.choice([-1, 1]))
            case 3:
                rig.devices.mouse_motion(
                    (random.randrange(-9, 5000), random.random() * 99), (2, -1)
                )
            case _:
                rig.devices.wheel(0, 1)
