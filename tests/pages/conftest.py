import sys

import pytest


@pytest.fixture(autouse=True)
def restore_main(monkeypatch):
    """AppTest leaves its page as `__main__`, and processes that later tests spawn would run it."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
