import pygame
import pytest

from ecs_input import (
    ActionMap,
    Context,
    ControllerType,
    Hold,
    Key,
    PadAxis,
    PadButton,
    chord,
    explain,
    on_pad,
)
from ecs_input.ui import Overlay
from tests.support.helpers import Act, EventLog, Menu, create_default_map, run_python

CAR = Context("car", ActionMap({Menu.DRIVE: [Key.SPACE]}))


@pytest.fixture
def game(rig):
    actions = create_default_map()
    actions.bind(Act.SAVE, chord(Key.CTRL, Key.F))
    actions.bind(Act.JUMP, on_pad(ControllerType.NINTENDO, PadButton.FACE_EAST))
    rig.install(actions, gestures={Act.CHARGE: Hold(Act.FIRE)})
    rig.connect(ControllerType.NINTENDO)
    rig.tick()
    return rig


@pytest.mark.parametrize(
    ("action", "steps", "reason"),
    [
        (Act.DASH, lambda g: None, "is unbound on slot 0"),
        (Act.JUMP, lambda g: None, "bound to Space, which is not being used"),
        (
            Act.JUMP,
            lambda g: (g.bindings.push(CAR), g.press(Key.SPACE)),
            "hidden by the context 'car'",
        ),
        (
            Act.JUMP,
            lambda g: g.bindings.push(Context("menu", ActionMap(), True)),
            "modal context 'menu'",
        ),
        (
            Act.JUMP,
            lambda g: (g.bindings.capture_text(), g.press(Key.SPACE)),
            "hidden by a text capture",
        ),
        (Act.FIRE, lambda g: g.press(Key.CTRL, Key.F), "taken by the chord Ctrl+F for Act.SAVE"),
        (Act.SAVE, lambda g: g.press(Key.F), "needs Ctrl down first"),
        (Act.JUMP, lambda g: g.press(PadButton.FACE_SOUTH), "suppressed for this pad family"),
        (Act.FIRE, lambda g: g.move(PadAxis.TRIGGER_R, 0.2), "0.15, under its threshold of 0.30"),
        (
            Menu.DRIVE,
            lambda g: (g.press(Key.SPACE), g.bindings.push(CAR)),
            "waiting for a fresh press",
        ),
        (
            Act.JUMP,
            lambda g: (g.devices.assign_keyboard(2), g.press(Key.SPACE)),
            "routed to slot 2",
        ),
        (Act.JUMP, lambda g: g.press(Key.SPACE), "no listener on slot 0"),
        (
            Act.JUMP,
            lambda g: (EventLog().create_entity(), g.press(Key.SPACE)),
            "1 listener receives it",
        ),
        (Act.JUMP, lambda g: g.devices.focus(False), "focus"),
        (Act.CHARGE, lambda g: g.press(Key.F), "Hold gesture to complete, and Act.FIRE is firing"),
    ],
)
def test_explain(game, action, steps, reason):
    steps(game)
    game.tick()
    assert reason in explain(action, 0)


def test_overlay_draws_only_while_shown(window, game):
    overlay, blank = Overlay((Act.JUMP, 0)), pygame.image.tobytes(window, "RGB")
    overlay.draw(window)
    assert pygame.image.tobytes(window, "RGB") == blank
    overlay.toggle()
    pictures = set()
    for _ in range(2):
        window.fill("black")
        overlay.draw(window)
        pictures.add(pygame.image.tobytes(window, "RGB"))
        game.tap(Key.SPACE)
        game.tick(2)
    assert len(pictures - {blank}) == 2
    overlay.toggle()
    assert not overlay.visible


def test_probe_prints_edges_and_drives_the_motors(window, rig, capsys):
    from ecs_input.ui.probe import Probe

    pad, probe = rig.plug(), Probe()
    pad.tap(PadButton.SELECT)
    pad.axis(PadAxis.RIGHT_Y, 1)
    pad.axis(PadAxis.TRIGGER_L, 1)
    probe.platform.pump()
    probe.run_tick()
    probe.run_tick()
    probe.draw(window)
    assert (pad.rumbles, pad.trigger_rumbles) == ([(0, 65535)], [(65535, 0)])
    printed = capsys.readouterr().out
    assert "connected 0: Virtual xbox pad (Xbox)" in printed
    assert "pad:select released" in printed


def test_probe_runs_as_a_module():
    assert "--rumble" in run_python("-m", "ecs_input", "--help").stdout
    assert "no display" in run_python("-m", "ecs_input").stdout
