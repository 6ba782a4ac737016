import os
import shutil
from pathlib import Path
from unittest import mock

import pygame
import pytest

from tests.support.xorg_touch import run_touch_server


@pytest.fixture(scope="module")
def server():
    has_driver = Path("/usr/lib/xorg/modules/drivers/dummy_drv.so").exists()
    if not (has_driver and shutil.which("Xorg") and shutil.which("xdotool") and os.geteuid() == 0):
        reason = (
            "needs root, xdotool and Xorg (Debian: xserver-xorg-core, xserver-xorg-video-dummy)"
        )
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    pygame.quit()
    with (
        run_touch_server() as server,
        mock.patch.dict(os.environ, DISPLAY=server.display, SDL_VIDEODRIVER="x11"),
    ):
        yield server
