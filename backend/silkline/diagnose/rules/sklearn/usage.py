"""A failing call into scikit-learn, read as an estimator with its features and target."""

import ast
from collections.abc import Callable, Iterator
from functools import cached_property, wraps
from re import Match

from silkline.diagnose.calls import argument, called_name, receiver
from silkline.diagnose.case import Case, Expression
from silkline.diagnose.edits import Edit
from silkline.diagnose.findings import Find, Finding, rule
from silkline.diagnose.program import position
from silkline.diagnose.rules.pandas.odd_cells import OddColumn, Test, odd_columns
from silkline.diagnose.wording import LONGEST_CODE, code, count, listing, shown
from silkline.protocol.base import Model
from silkline.protocol.evidence import Frame
from silkline.protocol.values import Label, Value

FITS = ("fit", "fit_transform", "fit_predict", "partial_fit")
VALIDATORS = (
    "cross_val_score", "cross_validate", "cross_val_predict", "learning_curve", "validation_curve",
    "permutation_importance", "permutation_test_score", "from_estimator",
)  # fmt: skip
SEARCHES = ("GridSearchCV", "RandomizedSearchCV", "HalvingGridSearchCV", "HalvingRandomSearchCV")
_FIRST = ("X", "y_true", "labels_true", "raw_documents")
_SECOND = ("y", "y_pred", "y_score", "y_proba", "labels_pred", "labels")


class Estimator(Model):
    name: str
    role: str
    transforms: bool
    learnt: list[str]
    settings: dict[str, Label]
    width: int | None  # the number of features that it was fitted on
    columns: list[Label]
    classes: list[Label]
    parts: dict[str, "Estimator"]
    inner: "Estimator | None"

    @property
    def final(self) -> "Estimator":
        """The one that predicts, inside any search or pipeline."""
        if self.name in SEARCHES and self.inner:
            return self.inner.final
        return [*self.parts.values()][-1].final if self.name == "Pipeline" and self.parts else self

    def nested(self, prefix: str = "") -> Iterator[tuple[str, "Estimator"]]:
        """Itself and all inside it, each with the prefix that its parameters take."""
        yield prefix, self
        for name, part in (self.parts | ({"estimator": self.inner} if self.inner else {})).items():
            yield from part.nested(f"{prefix}{name}__")


class Labels(Model):
    distinct: int
    counts: list[tuple[Label, int]]  # rarest first
    numeric: bool
    whole: bool
    low: Label
    high: Label
    cut: bool

    @property
    def names(self) -> str:
        return listing(sorted(shown(name) for name, _ in self.counts[:6]) + [""] * (self.distinct - 6), most=6)

    @property
    def sizes(self) -> str:
        return listing([f"{shown(name)} has {count(size, 'row')}" for name, size in self.counts[:4]])

    @property
    def spread(self) -> str:
        ends = [f"{one:.4g}" if isinstance(one, float) else str(one) for one in (self.low, self.high)]
        return f"{'at least ' * self.cut}{count(self.distinct, 'different value')} from {ends[0]} to {ends[1]}"


class Data:
    """An argument. Where its expression cannot be evaluated, the library's own name for it is read."""

    def __init__(self, case: Case, node: ast.expr, *parameters: str) -> None:
        self.case, self.node, self._parameters = case, node, parameters
        self.name = case.quote(node)
        self.text = case.program.text(node)

    @cached_property
    def _place(self) -> tuple[Expression, Frame | None]:
        frames = [frame for frame in self.case.library_frames if frame.module.startswith("sklearn")][:3]
        places: list[tuple[Expression, Frame | None]] = [(self.node, None)]
        places += [(name, frame) for frame in frames for name in self._parameters]
        return next((place for place in places if self.case.value(*place)), places[0])

    @property
    def value(self) -> Value | None:
        return self.case.value(*self._place)

    @property
    def kind(self) -> str:
        return self.value.kind if self.value else ""

    @property
    def columns(self) -> list[Label]:
        return self.value.keys if self.value and self.kind == "frame" else []

    @property
    def shape(self) -> tuple[int, ...]:
        """Also of nested lists. Empty for a scalar, or where it is not known."""
        value, lengths = self.value, []
        while value and value.kind in ("list", "tuple", "range"):
            lengths.append(value.length or 0)
            value = value.items[0] if value.items else None
        return (*lengths, *(length or 0 for length in (value and value.shape) or ()))

    @property
    def labels(self) -> Labels | None:
        found = self.inspect("label_counts")
        return Labels.model_validate(found) if found else None

    @property
    def maker(self) -> ast.expr:
        """For a result of `train_test_split`, what made the data that was split."""
        maker = self.case.origins.maker(self.node)
        part = split_part(self.case, maker)
        return self.case.origins.maker(part.whole) if part else maker

    @property
    def made(self) -> str:
        """To follow its name: " (from `df.dropna()` on line 3)". Empty where it is written in the call."""
        maker, case = self.maker, self.case
        if maker is self.node or isinstance(maker, ast.Name):
            return ""
        if len(case.program.text(maker)) > LONGEST_CODE:
            return f" (from {case.where(maker)})"
        return f" (from {case.quote(maker)} on {case.where(maker)})"

    def inspect(self, name: str) -> object:
        return self.case.inspect(name, self._place[0], frame=self._place[1])

    def odd(self, test: Test) -> list[OddColumn]:
        found = odd_columns(self.case, self._place[0], test, self._place[1])
        names = self._former_columns() if found and self.kind == "array" else []
        if (len(names),) != self.shape[1:]:
            return found
        return [one.model_copy(update={"column": names[int(str(one.column))]}) for one in found]

    def _former_columns(self) -> list[Label]:
        """Of the DataFrame that this array was taken from, column for column."""
        data = self
        for _ in range(6):
            match data.maker:
                case (
                    ast.Attribute(value=node, attr="values")
                    | ast.Call(func=ast.Attribute(value=node, attr="to_numpy" | "astype" | "copy"))
                    | ast.Call(func=ast.Attribute(attr="array" | "asarray"), args=[node, *_])
                ):
                    data = Data(self.case, node)
                case ast.Call(func=ast.Attribute(value=owner), args=[node, *_]) if called_name(
                    self.case.origins.maker(owner)
                ).endswith("Scaler"):
                    data = Data(self.case, node)
                case maker if maker is not data.node:  # the name may have been reused for the array
                    data = Data(self.case, maker)
                case _:
                    break
            if data.columns:
                break
        return data.columns

    def plus(self, suffix: str) -> str:
        return self.case.edit.operand(self.node) + suffix

    def through(self, *functions: str) -> ast.Call | None:
        return self.case.origins.upstream_call(self.node, *functions)


class SplitPart:
    """One of the names that a `train_test_split` is unpacked into."""

    def __init__(self, call: ast.Call, targets: list[ast.expr], index: int) -> None:
        self.call, self.targets, self.index = call, targets, index
        self.whole = call.args[index // 2]
        self.is_test = bool(index % 2)

    def half(self, is_test: bool) -> str:
        return ast.unparse(self.targets[self.index // 2 * 2 + is_test])


def split_part(case: Case, node: ast.expr) -> SplitPart | None:
    binding = case.origins.binding(case.origins.maker(node))
    if not binding or not isinstance(call := binding.value, ast.Call) or called_name(call) != "train_test_split":
        return None
    targets = case.program.parent(binding.target)
    if not isinstance(targets, ast.Tuple | ast.List) or len(targets.elts) != 2 * len(call.args):
        return None
    return SplitPart(call, targets.elts, [one is binding.target for one in targets.elts].index(True))


def estimator_of(case: Case, expression: Expression | None, frame: Frame | None = None) -> Estimator | None:
    found = expression and case.inspect("estimator_facts", expression, frame=frame)
    return Estimator.model_validate(found) if found else None


def is_same(case: Case, one: ast.expr | None, other: ast.expr | None) -> bool:
    """Whether both stand for one object, which `fit` returns too."""

    def made(node: ast.expr) -> ast.expr:
        maker = case.origins.maker(node)
        for _ in range(5):
            if called_name(maker) == "fit" and (owner := receiver(maker)):
                maker = case.origins.maker(owner)
        return maker

    return bool(one and other and made(one) is made(other))


def precedes(case: Case, one: ast.AST, other: ast.AST) -> bool:
    """Code in another source or scope is taken to have run."""
    return case.program.scope(one) is not case.program.scope(other) or position(one) <= position(other)


class Use:
    def __init__(self, case: Case, call: ast.Call, match: Match[str]) -> None:
        self.case, self.call, self.match, self.edit = case, call, match, case.edit
        self.action = called_name(call)
        skip = self.action in VALIDATORS
        self.is_method = not skip and bool(receiver(call)) and not case.origins.qualified(call.func).count("sklearn.")
        self.model = argument(call, 0, "estimator") if skip else receiver(call) if self.is_method else None
        self.is_fit = skip or self.action in FITS
        first, second = argument(call, int(skip), *_FIRST), argument(call, skip + 1, *_SECOND)
        # For a metric these are the truth and the prediction.
        self.x = Data(case, first, *_FIRST) if first else None
        self.y = Data(case, second, *_SECOND) if second else None

    @cached_property
    def estimator(self) -> Estimator | None:
        frames = self.case.library_frames[:3] if self.model else []
        inside = (estimator_of(self.case, name, frame) for frame in frames for name in ("self", "estimator"))
        return estimator_of(self.case, self.model) or next(filter(None, inside), None)

    @property
    def who(self) -> str:
        """The estimator's class, or else the function."""
        if self.estimator:
            return self.estimator.final.name
        return self.case.quote(self.model) if self.model else code(self.action)

    @cached_property
    def fitting(self) -> ast.Call | None:
        """The latest earlier call that fitted this estimator."""
        calls = [one for one in self.case.program.calls_to(*FITS) if one is not self.call]
        ours = [one for one in calls if is_same(self.case, receiver(one), self.model)]
        return next((one for one in reversed(ours) if precedes(self.case, one, self.call)), None)

    @property
    def trained_on(self) -> Data | None:
        node = self.fitting and argument(self.fitting, 0, *_FIRST)
        return Data(self.case, node) if node else None

    def constructor(self, *classes: str) -> ast.Call | None:
        """Where one of these classes was made for this call: its own estimator, a step, a splitter."""
        found = self.case.origins.upstream_call(self.model, *classes) if self.model else None
        return found or self.case.origins.upstream_call(self.call, *classes)

    def each_like(self, data: Data, rewrite: Callable[[Data], str]) -> list[Edit]:
        """Rewrites the argument, and those of its form in the calls chained on: `fit(a, y).score(b, y)`."""
        alike, call = [data], self.call
        while (outer := self.case.program.enclosing(call, ast.Call)) and receiver(outer) is call and outer.args:
            other, call = Data(self.case, outer.args[0]), outer
            alike += [other] * (other.kind == data.kind and other.shape[1:] == data.shape[1:])
        return [self.edit.replace(one.node, rewrite(one)) for one in alike]

    def setting(self, *names: str) -> ast.expr | None:
        """The nearest keyword argument of these names that went into this call."""
        starts = filter(None, (self.model, self.call))
        calls = (one for start in starts for one in self.case.origins.upstream(start) if isinstance(one, ast.Call))
        return next(filter(None, (argument(one, None, *names) for one in calls)), None)


UseRule = Callable[[Use], Finding | None]


def sklearn_rule(message: str, *errors: str, broad: bool = False) -> Callable[[UseRule], Find]:
    """Registers a rule for errors that scikit-learn raises inside a call, by default ValueErrors.

    The message may be quoted within another, as when all the fits of a cross-validation fail.
    """

    def register(find: UseRule) -> Find:
        @wraps(find)
        def gated(case: Case) -> Finding | None:
            match = case.match(message)
            if not match or not any("sklearn" in frame.source for frame in case.library_frames):
                return None
            call = case.call or _main_call(case)
            return find(Use(case, call, match)) if call else None

        return rule(*errors or ["ValueError"], library="sklearn", broad=broad)(gated)

    return register


def _main_call(case: Case) -> ast.Call | None:
    """For a loop over folds, or a pasted traceback that shows only the statement."""
    part = case.node.iter if isinstance(case.node, ast.For) else case.node
    calls = [one for one in ast.walk(part) if isinstance(one, ast.Call)] if part else []
    entered = {frame.function for frame in case.library_frames}
    return next((one for one in calls if called_name(one) in entered), None)
