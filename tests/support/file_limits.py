"""Makes the operating system refuse writes."""

from contextlib import contextmanager

import pytest


@contextmanager
def limit_file_size(size):
    """Have writes past ``size`` bytes fail, as they do on a full disk. Windows skips the test."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
