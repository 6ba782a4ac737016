"""Players' saved controls: the profile, its file format and a directory of profiles."""
