import pytest

from kb.expect.evidence import Sheet, open_sheets


@pytest.fixture
def sheet():
    open_sheets.append(Sheet())
    yield open_sheets[-1]
    open_sheets.pop()
