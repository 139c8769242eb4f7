"""Builds the panel and the Lab extension on the way into a wheel, an sdist or an editable install."""

import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# Hatch loads this file by its path, and not as part of its package.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tools import panel


class PanelHook(BuildHookInterface[Any]):
    def dependencies(self) -> list[str]:
        return [] if panel.is_built() else [panel.NODE_REQUIREMENT]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not panel.is_built():
            panel.build()
