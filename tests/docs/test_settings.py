import json
import re

from pydantic import BaseModel

from silkline.protocol.settings import Settings
from tests.docs.pages import DOCS, TEXTS, sources

PAGE = TEXTS[DOCS / "settings.md"]


def defaults(group: BaseModel, prefix: str = "") -> dict[str, object]:
    flat = {}
    for name, value in group:
        flat |= defaults(value, f"{name}.") if isinstance(value, BaseModel) else {prefix + name: value}
    return flat


def test_every_setting_is_listed_with_its_default():
    rows = re.findall(r"^\| `([a-z_.]+)` \| `([^`]+)` \|", PAGE, re.MULTILINE)
    assert {name: json.loads(default) for name, default in rows} == defaults(Settings())


def test_every_variable_of_our_own_is_listed():
    ours = re.compile(r"SILKLINE_[A-Z_]+")
    assert set(ours.findall(PAGE)) == set(ours.findall(sources("backend", "spyder_embed")))
