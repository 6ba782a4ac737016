"""Saves a profile for the menu, and words a failure for the player."""

import errno
from typing import Final

from ecs_input.controls.translation import mark_text, translate_text
from ecs_input.profiles.toml_file import ProfileError
from ecs_input.profiles.user_profile import UserProfile

_CAUSES: Final[dict[int | None, str]] = {
    errno.EACCES: mark_text("The file or its directory is read-only"),
    errno.EBUSY: mark_text("Another program has the file open"),
    errno.EROFS: mark_text("Read-only file system"),
    errno.ENOSPC: mark_text("The disk is full"),
}


def save_profile(profile: UserProfile) -> str:
    """Save ``profile``. Return a message if that fails or it has no file, and otherwise ""."""
    if profile.path is None:
        return translate_text("This profile has no file, so changes last only until you quit.")
    try:
        profile.save()
    except OSError as error:
        cause = translate_text(_CAUSES.get(error.errno) or error.strerror or str(error))
    except ProfileError as error:
        cause = str(error)
    else:
        return ""
    return translate_text(
        "Could not save, so changes last only until you quit: {cause}", cause=cause
    )
