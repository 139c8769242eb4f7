"""Bounded descriptions of live values, as `runtime.profiles` makes them."""

import ast
from typing import Any, Literal

from pydantic import ConfigDict

from silkline.protocol.base import Model

Kind = Literal[
    "none", "bool", "int", "float", "complex", "str", "bytes", "path",
    "list", "tuple", "set", "dict", "range", "iterator",
    "array", "sparse", "tensor", "frame", "series", "index",
    "module", "class", "function", "object",
]  # fmt: skip


class Opaque(Model):
    """A key or label that is not a plain scalar, such as a tuple or a date."""

    model_config = ConfigDict(frozen=True)

    text: str

    def __repr__(self) -> str:
        return self.text

    __str__ = __repr__


Label = bool | int | float | str | Opaque | None


class Table(Model):
    """The top-left corner of a frame or array."""

    columns: list[str]
    index: list[str]
    rows: list[list[str]]


class Parameter(Model):
    name: str
    kind: Literal["positional_only", "positional_or_keyword", "var_positional", "keyword_only", "var_keyword"]
    default: str | None = None


class Value(Model):
    kind: Kind
    type: str  # "int", "pandas.DataFrame", "__main__.Net": the top package and the class
    bases: list[str] = []  # the same for each base class; for a class, itself and its bases
    summary: str
    literal: str | None = None  # source text, for scalars, paths and small plain containers
    length: int | None = None
    shape: list[int | None] | None = None
    dtype: str | None = None
    device: str | None = None
    requires_grad: bool | None = None
    nulls: int | None = None  # None where counting would cost too much
    fitted: bool | None = None
    keys: list[Label] = []  # a dict's keys, a frame's columns, the labels of a series or index
    dtypes: list[str] = []  # one for each of a frame's columns
    items: list["Value"] = []  # the first few items of a list, tuple or set; of a dict, its values
    cut: bool = False  # `keys` is not complete
    name: str | None = None  # the qualified name of a module, class or function
    module: str | None = None  # the module that defines a class or function
    file: str | None = None
    line: int | None = None
    parameters: list[Parameter] | None = None  # what a call takes, without a bound `self`
    table: Table | None = None

    @property
    def type_name(self) -> str:
        return self.type.rpartition(".")[2]

    @property
    def is_code(self) -> bool:
        """As against data."""
        return self.kind in ("module", "function", "class")

    @property
    def python(self) -> Any:
        """The value itself where it has a `literal`, else None."""
        return None if self.literal is None else ast.literal_eval(self.literal)

    def is_a(self, *types: str) -> bool:
        return any(name == self.type or name in self.bases for name in types)
