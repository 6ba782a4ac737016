import pytest

from tests.support.manual import Page


@pytest.fixture
def run_example(window, rig, tmp_path, monkeypatch):
    """Return a function that runs one section of a page, in an empty working directory."""
    monkeypatch.chdir(tmp_path)
    return lambda page, heading, index=None: Page(page).run_section(heading, index)
