import pytest

from lager_core.cli import main


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["trian"], "neither a command nor a folder"), ([__file__], "lager import"), (["--url", "x.test"], "https://")],
)
def test_a_mistake_starts_no_server(arguments, message):
    with pytest.raises(SystemExit, match=message):
        main(arguments)
