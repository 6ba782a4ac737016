"""feed() beside a real pygame_gui text field."""

import esper
import pygame
import pygame_gui
import pytest

from ecs_input import Key, MouseButton
from tests.support.helpers import Act, EventLog, create_default_map
from tests.support.x11_driver import X11Driver

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


def test_text_field_takes_its_keys_and_its_key_repeat_presses_nothing(x_server, rig):
    pygame.init()
    manager = pygame_gui.UIManager(pygame.display.set_mode((320, 180)).size)
    field = pygame_gui.elements.UITextEntryLine(pygame.Rect(10, 10, 200, 40), manager)
    platform, log, repeats = rig.install(create_default_map(), headless=False), EventLog(), []
    log.create_entity(Act.FIRE)

    def frame():
        for event in pygame.event.get():
            platform.feed(event, consumed=manager.process_events(event))
            repeats.extend(
                [event] * (event.type == pygame.KEYDOWN and event.scancode == Key.F.value)
            )
        manager.update(0.01)
        esper.process()

    desktop = X11Driver(frame)
    desktop.move_pointer(50, 30)
    desktop.send_command("click", 1)
    desktop.send_command("keydown", "f")
    desktop.wait_until(lambda: len(repeats) > 2)
    assert field.get_text().startswith("f")
    field.is_focused = False  # unfocus() would also switch the repeat off
    desktop.wait_until(lambda: len(repeats) > 6)
    desktop.send_command("keyup", "f")
    assert (log.take_phases(), rig.state.mouse_held(MouseButton.LEFT)) == ([], False)

    pygame.key.set_repeat(20, 20)
    desktop.send_command("keydown", "f")
    desktop.wait_until(lambda: len(repeats) > 12)
    field.focus()
    desktop.send_command("keyup", "f")
    assert log.take_phases() == ["press", "release"]
