"""One action follows its hold mode, through changes of settings, contexts, focus and pads."""

from contextlib import closing
from random import Random

import pytest

from ecs_input import ActionSettings, HoldMode, Key, OnScreenButton, PadButton
from tests.model.checker import group_phases
from tests.model.game import Game
from tests.model.reference_slots import CANCEL, PRESS, RELEASE
from tests.model.rows import BOUND, Layer, ModelAction, Profile, Row
from tests.model.scripts import SEEDS

ACTION = ModelAction.A
_PAD_CONTROLS = {PadButton.FACE_SOUTH, PadButton.TRIGGER_R}
_SCREEN_BUTTON = PadButton.START
_CONTROLS = (Key.W, Key.S, PadButton.FACE_SOUTH, PadButton.TRIGGER_R, _SCREEN_BUTTON)
_MAP = Layer("base", tuple(Row(ACTION, control) for control in _CONTROLS))
#: Each hides one control.
_CONTEXTS = [Layer(control.name, (Row(ModelAction.B, control),)) for control in _CONTROLS[::3]]
#: Ticks in half a period of ``AUTO_REPEAT``, at 100 ticks a second.
_HALF_PERIOD = 5


class HoldModel:
    """Takes the same commands as ``Game``, at most one in each tick."""

    def __init__(self):
        self.settings, self.hidden = ActionSettings(), set()
        #: The controls that are down, and those of them whose press reached the action.
        self.down, self.holders = set(), set()
        #: The control that turned the toggle on, and the ticks since ``holders`` was empty.
        self.toggler, self.age = None, 0
        self.is_held, self.is_cancelled = False, False

    def tick(self):
        """Return the phases of this tick."""
        was_held, is_cancelled, self.is_cancelled = self.is_held, self.is_cancelled, False
        self.is_held = {
            HoldMode.HOLD: bool(self.holders),
            HoldMode.TOGGLE: self.toggler not in (None, *self.hidden),
            HoldMode.AUTO_REPEAT: bool(self.holders) and self.age // _HALF_PERIOD % 2 == 0,
        }[self.settings.hold_mode]
        self.age = self.age + 1 if self.holders else 0
        if self.is_held == was_held:
            return []
        return [PRESS if self.is_held else CANCEL if is_cancelled else RELEASE]

    def get_value(self):
        """A control that is down without a fresh press gives its value, except to a toggle."""
        is_carried = not self.holders and self.settings.hold_mode is not HoldMode.TOGGLE
        has_value = self.is_held or (is_carried and bool(self.down - self.hidden))
        return has_value * (-1) ** self.settings.invert_x

    def press_finger(self, finger, position):
        self.set_button(None, _SCREEN_BUTTON, True)

    def release_finger(self, finger, cancelled):
        self.set_button(None, _SCREEN_BUTTON, False)

    def set_button(self, port, control, down):
        self.down ^= {control}
        if down and control not in self.hidden:
            if not self.holders:
                self.toggler = control if self.toggler in (None, *self.hidden) else None
            self.holders.add(control)
        self.holders &= self.down

    def apply_profile(self, layer, slot, profile):
        old, self.settings = self.settings, profile.get_settings(ACTION)
        if old.hold_mode is not self.settings.hold_mode:
            self._cancel_controls(set(_CONTROLS))

    def push(self, layer, slot):
        self.hidden.add(layer.rows[0].control)
        toggler = self.toggler  # it is only hidden, and resumes
        self._cancel_controls(self.hidden)
        self.toggler = toggler

    def remove(self, layer, slot):
        self.hidden.discard(layer.rows[0].control)

    def set_focus(self, has_focus):
        self.down = set()
        self._cancel_controls(set(_CONTROLS))

    def disconnect(self, port):
        self.down -= _PAD_CONTROLS
        self._cancel_controls(_PAD_CONTROLS)

    def _cancel_controls(self, controls):
        is_toggle = self.settings.hold_mode is HoldMode.TOGGLE
        had_holders, self.holders = bool(self.holders), self.holders - controls
        self.toggler = None if self.toggler in controls else self.toggler
        self.is_cancelled = (
            is_toggle or (had_holders and not self.holders) or len(controls) == len(_CONTROLS)
        )


def generate_command(random, model):
    roll = random.random()
    if roll < 0.65:
        control = random.choice(
            [*_CONTROLS, *(each for each in _CONTROLS * 3 if each in model.down)]
        )
        if control is _SCREEN_BUTTON:
            return (
                ("release_finger", 0, False)
                if control in model.down
                else ("press_finger", 0, (0.5, 0.5))
            )
        return (
            "set_button",
            0 if control in _PAD_CONTROLS else None,
            control,
            control not in model.down,
        )
    if roll < 0.8:
        mode = random.choice([*HoldMode, *[HoldMode.TOGGLE, model.settings.hold_mode] * 3])
        settings = ActionSettings(invert_x=random.random() < 0.5, hold_mode=mode)
        return "apply_profile", _MAP, 0, Profile((settings,) * len(BOUND))
    if roll < 0.95:
        return random.choice(("push", "remove", "remove")), random.choice(_CONTEXTS), 0
    return random.choice([("set_focus", False), ("disconnect", 0)])


@pytest.mark.parametrize("seed", SEEDS)
def test_hold_modes_match_the_reference(seed):
    random, model, commands = Random(seed), HoldModel(), []
    with closing(Game(tick_rate=100)) as game:
        game.set_actions(_MAP, 0)
        game.set_screen_control(0, OnScreenButton(_SCREEN_BUTTON, (0, 0, 1, 1)), 0)
        game.create_entity(0, 0, True)
        game.tick()
        for _ in range(600):
            game.set_focus(True)
            game.connect(0)
            if random.random() < 0.4:
                commands.append(command := generate_command(random, model))
                game.play(command)
                getattr(model, command[0])(*command[1:])
            game.tick()
            [game_entity] = game.list_entities(0)
            phases = group_phases(game_entity.received).get(ACTION, [])
            assert phases == model.tick(), commands[-8:]
            for reader in (game.state, game_entity.state):
                assert reader.is_held(ACTION) == model.is_held, commands[-8:]
                assert reader.axis(ACTION) == model.get_value(), commands[-8:]
