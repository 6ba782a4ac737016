"""The arena's own options. The library stores them in each profile, and its menu edits them."""

from ecs_input import ChoiceOption, SliderOption, ToggleOption

OPTIONS = (
    ToggleOption("aim_line"),
    SliderOption("screen_shake", 1.0),
    ChoiceOption("language", {"en": "English", "de": "Deutsch"}),
)
