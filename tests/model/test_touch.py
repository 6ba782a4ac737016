"""Random fingers drive on-screen controls, the pointer, pan and pinch as the manual says."""

from contextlib import closing
from itertools import pairwise
from random import Random

import pytest

from ecs_input import ANY, ActionSettings, MouseButton, PadButton, PadStick, Stick, TouchAxis
from tests.model.game import Game
from tests.model.reference_touch import TouchModel
from tests.model.rows import Layer, ModelAction, Profile, Row
from tests.model.scripts import SEEDS
from tests.model.touch_commands import TouchGenerator

_BUTTONS = {
    PadButton.FACE_SOUTH: ModelAction.C,
    PadButton.DPAD_UP: ModelAction.D,
    MouseButton.LEFT: ModelAction.TAP,
}
_PAN, _PINCH = ModelAction.A, ModelAction.B
_PROFILE = Profile((ActionSettings(mouse_sensitivity=2, invert_y=True),) * 4)


@pytest.mark.parametrize("seed", SEEDS)
def test_touch_matches_the_reference(seed):
    random, commands = Random(seed), []
    model = TouchModel(binds_pinch=seed % 3 > 0)
    generator = TouchGenerator(random, [PadButton.FACE_SOUTH, PadButton.DPAD_UP])
    rows = [Row(action, button) for button, action in _BUTTONS.items()]
    rows += [Row(_PAN, TouchAxis.PAN), Row(_PINCH, TouchAxis.PINCH)] * model.binds_pinch
    with closing(Game(tuple(ModelAction))) as game:
        game.apply_profile(Layer("base", tuple(rows)), ANY, _PROFILE)
        for _ in range(400):
            command = (
                generator.generate_command() if random.random() < 0.98 else ("set_focus", False)
            )
            commands.append(command)
            model.begin_tick()
            getattr(model, command[0])(*command[1:])
            game.play(command)
            game.set_focus(True)
            game.tick()
            try:
                for slot in (0, 1):
                    compare_controls(game.state.player(slot), model, slot)
                compare_pointer(game.state, model)
            except AssertionError as error:
                error.add_note(f"after {commands[-8:]}")
                raise


def compare_controls(reader, model, slot):
    for button, action in _BUTTONS.items():
        states = model.list_button_states(slot, button)
        presses, releases = map(list(pairwise(states)).count, [(False, True), (True, False)])
        expected = states[-1], presses, releases, bool(releases) and model.is_cancelled
        reads = reader.is_held, reader.presses, reader.releases, reader.just_cancelled
        assert tuple(read(action) for read in reads) == expected, f"{button} of slot {slot}"
    for stick in PadStick:
        position = complex(*reader.stick_raw(Stick[stick.name]))
        expected = pytest.approx(model.get_stick_position(slot, stick), abs=1e-4)
        assert position == expected, f"{stick} of slot {slot}"


def compare_pointer(state, model):
    assert state.mouse_held(MouseButton.LEFT) == model.is_clicking
    if model.is_clicking:
        assert abs(complex(*state.cursor) - model.cursor) < 1.5
    assert complex(*state.vector(_PAN)) == pytest.approx(2 * model.pan.conjugate(), abs=1e-8)
    assert state.axis(_PINCH) == pytest.approx(2 * model.pinch, abs=1e-8)
