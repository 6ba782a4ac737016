"""The pytest fixture."""

from collections.abc import Iterator
from typing import Final
from uuid import uuid4

import pytest

from ecs_input.testing.rig import Rig

#: What platformdirs reads on Linux and macOS, and on Windows.
_SETTINGS_VARIABLES: Final = ("XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA")


@pytest.fixture
def input_rig(
    monkeypatch: pytest.MonkeyPatch, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[Rig]:
    """Provide a ``Rig`` in an empty esper world, which is deleted after the test.

    ``Profiles.for_game`` gets an empty directory, so the developer's own profiles are not touched.
    """
    directory = tmp_path_factory.getbasetemp() / f"settings-{uuid4().hex}"
    for name in _SETTINGS_VARIABLES:
        monkeypatch.setenv(name, str(directory))
    with Rig() as rig:
        yield rig
