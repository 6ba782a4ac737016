import os

import pytest

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["SDL_AUDIODRIVER"] = "dummy"
os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"

pytest_plugins = ["ecs_input.testing.plugin"]


@pytest.fixture
def rig(input_rig):
    """An empty world, for a test that installs its own map."""
    return input_rig


@pytest.fixture
def game(rig):
    """The default map, headless, one tick in."""
    from tests.support.helpers import create_default_map

    rig.install(create_default_map())
    rig.tick()
    return rig


@pytest.fixture
def window():
    """A window under SDL's dummy driver."""
    import pygame

    pygame.init()
    yield pygame.display.set_mode((320, 180))
    pygame.quit()


@pytest.fixture(scope="module")
def x_server():
    """A real display, for the tests of one module."""
    from tests.support.x11_driver import list_missing_tools, run_xvfb

    if missing := list_missing_tools():
        reason = f"needs {', '.join(missing)} (Debian: xvfb, xdotool, x11-xkb-utils)"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with run_xvfb():
        yield


@pytest.fixture
def sdl_game(window, rig):
    """The default map on the pygame backend, one tick in."""
    from tests.support.helpers import create_default_map

    rig.install(create_default_map(), headless=False)
    rig.tick()
    return rig
