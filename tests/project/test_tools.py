"""Editors see the public names."""

import jedi
import pytest

from tests.support.helpers import ROOT


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("from ecs_input import Key\nKey.", "SPACE"),
        ("import ecs_input\necs_input.", "install"),
        ("from ecs_input import presets\npresets.", "directional_vector"),
        ("from ecs_input.ui import MenuView\nMenuView().", "draw"),
        ("from ecs_input.testing import Rig\nRig().", "tick"),
    ],
)
def test_jedi_completes_public_names(code, expected):
    script = jedi.Script(code, project=jedi.Project(ROOT))
    assert expected in [completion.name for completion in script.complete()]
