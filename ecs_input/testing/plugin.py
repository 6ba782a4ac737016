"""The pytest fixture."""

from collections.abc import Iterator

import pytest

from ecs_input.testing.rig import Rig


@pytest.fixture
def input_rig() -> Iterator[Rig]:
    """Provide a ``Rig`` in an empty esper world, which is deleted after the test."""
    with Rig() as rig:
        yield rig
