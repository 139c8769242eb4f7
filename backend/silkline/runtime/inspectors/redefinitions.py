"""Objects and code that have outlived their definition."""

from __future__ import annotations

import sys
from types import FrameType
from typing import Any

from ..kinds import attributes, class_module, class_name, is_user_class, kind_of
from ..sources import compiled_codes, read_source
from .registry import inspector

LONGEST_COMPILED = 500_000  # characters


@inspector
def is_of_replaced_class(value: Any) -> bool:
    """Whether the name of the value's class now stands for another class."""
    cls = type(value)
    current = attributes(sys.modules.get(class_module(cls))).get(class_name(cls).rpartition(".")[2])
    return is_user_class(cls) and kind_of(current) == "class" and current is not cls


@inspector
def runs_outdated_code(frame: FrameType) -> bool:
    """Whether the frame's file now compiles to something other than what the frame runs."""
    if "IPython.extensions.autoreload" in sys.modules:  # it renews functions, but not always their line numbers
        return False
    name = frame.f_code.co_filename
    text = read_source(name)
    current = compiled_codes(name, text) if 0 < len(text) <= LONGEST_COMPILED else []
    return bool(current) and frame.f_code not in current
