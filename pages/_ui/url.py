"""A page's state, kept in its address so that it can be shared, reloaded and linked to."""

from collections.abc import Collection
from typing import Any

import streamlit as st

from lager_core.explore import markup


def value(name: str, options: Collection[str] | None = None, default: Any = None) -> Any:
    """A parameter, unless it is missing or not among the `options`."""
    found = st.query_params.get(name)
    return found if found is not None and (options is None or found in options) else default


def number(name: str) -> int | None:
    found = st.query_params.get(name, "")
    return int(found) if found.isdecimal() and len(found) < 10 else None


def page(total: int, size: int) -> int:
    """From 1 to the last."""
    return max(1, min(number("page") or 1, -(-total // size)))


def bound(
    name: str, options: Collection[str] | None = None, default: str | None = None, resets: Collection[str] = ()
) -> dict[str, Any]:
    """A widget's arguments, with which it shows and sets a parameter and clears those that it `resets`.

    Streamlit's own `bind` would forbid the links on a page to set that parameter.
    """
    key = f"url-{name}"
    if st.session_state.get(key, ...) != (current := value(name, options, default)):
        st.session_state[key] = current
    return {"key": key, "on_change": lambda: change(**dict.fromkeys(resets) | {name: st.session_state[key]})}


def change(**changes: object) -> None:
    st.query_params.from_dict({name: str(new) for name, new in _merged(changes).items() if new not in (None, "")})


def here(**changes: object) -> str:
    """A link to this page with some parameters changed. None removes one."""
    return markup.link("", **_merged(changes))


def _merged(changes: dict[str, object]) -> dict[str, object]:
    return {**st.query_params.to_dict(), **changes}
