from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from ecs_input import (
    ControllerType,
    Dir,
    Hat,
    JoyAxis,
    JoyButton,
    JoyHat,
    Key,
    PadAxis,
    PadButton,
    as_component,
    carried,
    chord,
    curved,
    format_source,
    on_pad,
    parse_source,
    ranged,
    scaled,
    with_dead_zone,
    with_threshold,
)
from tests.support.helpers import ENUM_CONTROLS

seeded = settings(
    suppress_health_check=[HealthCheck.too_slow],
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=400,
)
index = st.integers(0, 255)
device = st.none() | st.text(max_size=12)
controls = st.one_of(
    *map(st.sampled_from, (ENUM_CONTROLS, PadAxis, PadButton)),
    st.builds(JoyButton, index, device),
    st.builds(JoyAxis, index, device),
    st.builds(JoyHat, index, st.sampled_from(list(Hat)), device),
)


@given(st.data())
@seeded
def test_every_source_round_trips(data):
    source = data.draw(controls)
    unit = st.floats(-1, 1)
    refinements = [
        (lambda s, held: chord(*held, s), [st.lists(controls, max_size=3)]),
        (lambda s, family: on_pad(family, s), [st.sampled_from(ControllerType)]),
        (as_component, [st.sampled_from(Dir)]),
        (scaled, [st.floats(), st.none() | st.floats()]),
        (ranged, [unit, unit]),
        (with_threshold, [unit]),
        (with_dead_zone, [unit]),
        (curved, [unit]),
        (carried, []),
    ]
    shuffled = data.draw(st.permutations(refinements))
    count = data.draw(st.integers(0, len(refinements)))
    for refine, arguments in shuffled[:count]:
        with suppress(ValueError):  # not every refinement fits every control
            source = refine(source, *map(data.draw, arguments))
    assert parse_source(format_source(source)) == source


def test_every_named_control_round_trips():
    assert [parse_source(format_source(control)) for control in ENUM_CONTROLS] == ENUM_CONTROLS


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("key:ctrl + key:s", chord(Key.CTRL, Key.S)),
        ("  KEY : Left Shift+Pad:Face_Cross ", chord(Key.LEFT_SHIFT, PadButton.FACE_SOUTH)),
        ("key:1", Key.DIGIT_1),
        ("axis:left_y (down, scale -1)", scaled(as_component(PadAxis.LEFT_Y, Dir.DOWN), -1)),
        (
            'joy:axis_2@"G29 (PS4) + pedals" (range -1 1)',
            ranged(JoyAxis(2, "G29 (PS4) + pedals"), -1, 1),
        ),
    ],
)
def test_parsing_ignores_case_and_spacing_and_accepts_aliases(text, source):
    assert parse_source(text) == source


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("key:spcae", "did you mean 'key:space'"),
        ("space", "did you mean 'key:space'"),
        ("pad:face_suoth", "pad:face_south"),
        ("pad:a", "pad:face_label_a"),
        ("key:a, key:b", "several"),
        ("key:w (upp)", "did you mean 'up'"),
        ("pad:start (on nintedno)", "nintendo"),
        ("pad:trigger_r (threshold 0,5)", "number|threshold"),
        ("pad:trigger_r (threshold nan)", "above 0"),
        ("key:w (up", "must end"),
        ("key:ctrl +", "not a control"),
        ("joy:axis_0@wheel", "quotes"),
        ("key:a" * 999, "limited"),
    ],
)
def test_mistake_names_the_nearest_valid_text(text, advice):
    with pytest.raises(ValueError, match=advice):
        parse_source(text)
