import pytest

from tests.support.browser import open_chromium


@pytest.fixture(scope="module")
def browser(program):
    with open_chromium(program("chromium")) as browser:
        yield browser
