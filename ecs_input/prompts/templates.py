"""Puts prompts into a text, which can come from a translator and so is never evaluated."""

import re
from collections.abc import Mapping
from functools import lru_cache

from ecs_input.controls.actions import Action
from ecs_input.controls.validation import validate_type
from ecs_input.prompts.labels import Prompt, prompt


def format_prompts(text: str, actions: Mapping[str, Action], slot: int = 0) -> str:
    """Return ``text`` with each ``{name}`` in ``actions`` replaced by that action's prompt.

    Any other brace stays as it is.
    """
    return "".join(map(str, split_prompts(text, actions, slot)))


def split_prompts(text: str, actions: Mapping[str, Action], slot: int) -> tuple[str | Prompt, ...]:
    """Return the plain parts of ``text``, and the prompts between them."""
    if not isinstance(actions, Mapping):
        raise TypeError(f'actions must be a dict, such as {{"jump": Act.JUMP}}, got {actions!r}')
    return tuple(
        [
            prompt(actions[name], slot) if name and name in actions else part
            for part, name in _split_fields(validate_type("text", text, str))
        ]
    )


@lru_cache(maxsize=512)
def _split_fields(text: str) -> list[tuple[str, str]]:
    """Return each part of ``text``, with its name if it is a field."""
    parts = enumerate(re.split(r"(\{\w+\})", text))
    return [(part, part[1:-1] if index % 2 else "") for index, part in parts]
