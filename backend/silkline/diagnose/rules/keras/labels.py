"""Labels that do not fit the loss or the last layer."""

import ast
from dataclasses import dataclass

from silkline.diagnose.calls import argument, called_name, is_call_to, receiver
from silkline.diagnose.case import Case
from silkline.diagnose.edits import Edit
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.provenance import made
from silkline.diagnose.rules.keras.models import (
    ERRORS,
    Data,
    Shape,
    Use,
    built_by,
    compiled_loss,
    in_use,
    layer_calls,
)
from silkline.diagnose.rules.torch.networks import WIDENS, Labels, count_from_zero, labels_in, on, set_size
from silkline.diagnose.wording import code, count, shape

SPARSE, ONE_HOT, BINARY = "sparse_categorical_crossentropy", "categorical_crossentropy", "binary_crossentropy"
_CLASSES = {SPARSE: "SparseCategoricalCrossentropy", ONE_HOT: "CategoricalCrossentropy", BINARY: "BinaryCrossentropy"}
_OF_THE_LOSS = (
    r"(?i)target|label|logits|size of tensor|Dimensions must be equal|Incompatible shapes|is invalid for input|y_true"
)


@dataclass(frozen=True)
class Training:
    case: Case
    use: Use
    y: Data
    labels: Labels
    output: Shape
    loss: str

    @property
    def units(self) -> int:
        return self.output[-1] or 0

    @property
    def width(self) -> int:
        return self.y.shape[-1] if len(self.y.shape) == len(self.output) else 1

    @property
    def last(self) -> ast.Call | None:
        dense = [one for one in self.use.network.layers if one.type == "Dense"]
        return built_by(self.case, dense[-1], "units") if dense else None

    @property
    def loss_words(self) -> str:
        return code(self.use.network.loss) + on(self.case, compiled_loss(self.case))

    def with_loss(self, name: str, choice: str = "") -> list[Repair]:
        match node := compiled_loss(self.case):
            case ast.Constant():
                edit = self.case.edit.set_value(node, name)
            case ast.Call(func=ast.Attribute() as function):
                edit = self.case.edit.rename(function, _CLASSES[name])
            case ast.Attribute():
                edit = self.case.edit.rename(node, name)
            case _:
                return []
        return [Repair(f"Use {code(name)}", edit, choice=choice)]

    def with_units(self, units: int, activation: str = "", choice: str = "") -> list[Repair]:
        last = self.last
        if last is None or (size := argument(last, 0, "units")) is None:
            return []
        edits, now = [set_size(self.case, size, units, self.units)], argument(last, 1, "activation")
        if activation and isinstance(now, ast.Constant):
            edits.append(self.case.edit.set_value(now, activation))
        return [Repair(f"Use {count(units, 'output')}", *edits, choice=choice)]

    def finding(self, headline: str, detail: str, repairs: list[Repair], origin: ast.AST | None) -> Finding:
        return Finding(headline, detail, repairs, origin, exhibits=self.use.network.exhibits)


def _training(case: Case) -> Training | None:
    use = in_use(case) if case.match(_OF_THE_LOSS) else None
    if use is None or use.y is None or not use.y.shape or len(use.network.outputs) > 1:
        return None
    told = case.match(r"prediction shape \(\w+, (\d+)\)")  # a subclassed model declares no outputs
    output: Shape = use.network.outputs[0] if use.network.outputs else [None, int(told[1])] if told else []
    labels = labels_in(case, use.y.live, use.y.frame)
    loss = next((name for name, cls in _CLASSES.items() if cls == use.network.loss), use.network.loss)
    return Training(case, use, use.y, labels, output, loss) if labels and output else None


@rule(*ERRORS, library="keras")
def output_keeps_extra_axes(case: Case) -> Finding | None:
    """One output for each step or pixel, against one label for each sample."""
    fit = _training(case)
    if fit is None or len(fit.output) < 3 or len(fit.y.shape) > 2 or fit.y.shape[1:] == fit.output[1:-1]:
        return None
    layers = layer_calls(case)
    recurrent = [one for one in layers if is_call_to(one, "LSTM", "GRU", "SimpleRNN")]
    flag = argument(recurrent[-1], None, "return_sequences") if recurrent else None
    dense = next((one for one in layers if is_call_to(one, "Dense")), None)
    repairs, remedy = (
        [],
        f"`Dense` works on the last axis only. Put `Flatten()` or a global pooling layer before it{on(case, dense)}.",
    )
    if flag and case.constant(flag):
        remedy = (
            f"The last recurrent layer, on {case.where(flag)}, has `return_sequences=True`. Set it to False to keep "
            "the last step only."
        )
        repairs = [Repair("Return the last step", case.edit.replace(flag, "False"))]
    elif dense and (owner := receiver(dense)):
        flatten, holder = f"{case.program.text(owner)}.Flatten()", case.program.parent(dense)
        doubt = "A pooling layer would also fit, and makes another model."
        if isinstance(holder, ast.List):
            source, start, _ = case.program.extent(dense)
            repairs = [Repair("Flatten first", Edit(source, start, start, f"{flatten}, "), choice=doubt)]
        elif isinstance(holder, ast.Call) and called_name(holder) == "add":
            repairs = [
                Repair(
                    "Flatten first",
                    case.edit.insert_before(holder, f"{case.program.text(holder.func)}({flatten})"),
                    choice=doubt,
                )
            ]
    return fit.finding(
        f"The model's output {shape(fit.output)} has more axes than {case.quote(fit.y.node)}",
        f"The labels have shape {shape(fit.y.shape)}, one for each sample. {remedy}",
        repairs,
        flag or dense,
    )


@rule(*ERRORS, library="keras")
def integer_labels_for_one_hot_loss(case: Case) -> Finding | None:
    """Class numbers with `categorical_crossentropy`."""
    fit = _training(case)
    if fit is None or fit.loss != ONE_HOT or fit.width != 1 or fit.units < 2 or not fit.labels.whole:
        return None
    encoders = case.program.calls_to("to_categorical")  # where other labels are one-hot already, the loss must stay
    encode = [
        Repair("Encode them too", case.edit.wrap(fit.y.node, case.program.text(one.func), str(fit.units)))
        for one in encoders[:1]
    ]
    return fit.finding(
        f"{case.quote(fit.y.node)} holds class numbers, but the loss takes one-hot rows",
        f"Its shape is {shape(fit.y.shape)}, with labels {fit.labels.span}, and {fit.loss_words} needs "
        f"{shape([fit.y.shape[0], *fit.output[1:]])}. Use {code(SPARSE)}, or encode the labels with `to_categorical`.",
        encode or fit.with_loss(SPARSE),
        compiled_loss(case),
    )


@rule(*ERRORS, library="keras")
def one_hot_labels_for_sparse_loss(case: Case) -> Finding | None:
    """One-hot rows with `sparse_categorical_crossentropy`."""
    fit = _training(case)
    if fit is None or fit.loss != SPARSE or not fit.labels.one_hot:
        return None
    return fit.finding(
        f"{case.quote(fit.y.node)} is one-hot, but the loss takes class numbers",
        f"Its shape is {shape(fit.y.shape)}, and {fit.loss_words} needs one integer for each "
        f"sample.{made(case, fit.y.node)} "
        f"Use {code(ONE_HOT)}, or pass `.argmax(axis=1)` of the labels.",
        fit.with_loss(ONE_HOT),
        compiled_loss(case),
    )


@rule(*ERRORS, library="keras")
def label_beyond_output_units(case: Case) -> Finding | None:
    """A class number that the last layer has no unit for."""
    fit = _training(case)
    if fit is None or fit.loss != SPARSE or (fit.labels.least >= 0 and fit.labels.greatest < fit.units):
        return None
    node, needed = fit.y.node, int(fit.labels.greatest) + 1
    if fit.labels.least == 1 and fit.labels.greatest == fit.units:
        remedy = f"They are counted from 1, so subtract 1: {code(case.program.text(node) + ' - 1')}."
        repairs = [count_from_zero(case, node)]
    elif fit.labels.least < 0:
        remedy, repairs = "Renumber the classes from 0.", []
    else:
        remedy = (
            f"Give it {needed} units, or renumber the classes from 0."
            + f" For two classes and one sigmoid unit, use {code(BINARY)}." * (fit.units == 1)
        )
        repairs = fit.with_units(
            needed, choice=WIDENS * (fit.labels.least != 0 or needed > fit.units + 1 or fit.units == 1)
        )
        repairs = fit.with_loss(BINARY) + repairs if (fit.units, needed) == (1, 2) else repairs
    return fit.finding(
        f"{case.quote(node)} has labels {fit.labels.span}, but the model has {count(fit.units, 'output')}",
        f"The last layer{on(case, fit.last)} allows labels 0 to {fit.units - 1}.{made(case, node)} {remedy}",
        repairs,
        fit.last,
    )


@rule(*ERRORS, library="keras")
def binary_loss_with_many_units(case: Case) -> Finding | None:
    """`binary_crossentropy` with one label for each sample and several outputs."""
    fit = _training(case)
    if fit is None or fit.loss != BINARY or fit.width != 1 or fit.units < 2:
        return None
    is_binary = fit.labels.greatest <= 1
    remedy = (
        f"Use `Dense(1, activation='sigmoid')`, or keep the units and use {code(SPARSE)}."
        if is_binary
        else f"For more than two classes, use {code(SPARSE)}."
    )
    return fit.finding(
        f"The last layer has {fit.units} units, but {case.quote(fit.y.node)} has one label for each sample",
        f"{fit.loss_words} compares each unit of the layer{on(case, fit.last)} with its own 0 or 1. The labels have "
        f"shape {shape(fit.y.shape)} and run {fit.labels.span}. {remedy}",
        (fit.with_units(1, "sigmoid") if is_binary else []) + fit.with_loss(SPARSE),
        fit.last,
    )


@rule(*ERRORS, library="keras")
def output_units_differ_from_targets(case: Case) -> Finding | None:
    """A last layer with another number of units than the targets have columns."""
    fit = _training(case)
    if fit is None or fit.loss == SPARSE or fit.width in (1, fit.units):
        return None
    encoded = case.origins.upstream_call(fit.y.node, "to_categorical")
    classes = labels_in(case, encoded.args[0]) if encoded and encoded.args else None
    remedy, doubt = f"Use `Dense({fit.width})` there.", ""
    if fit.units == 1 and fit.labels.one_hot:
        remedy, doubt = (
            f"Use `Dense({fit.width}, activation='softmax')`, or labels that are not one-hot.",
            "The labels could be changed instead.",
        )
    repairs = fit.with_units(fit.width, "softmax" * bool(doubt), doubt)
    if encoded and classes and classes.least == 1 and fit.width == fit.units + 1:
        remedy = (
            f"The labels run {classes.span}, so `to_categorical` adds an empty column for class 0. Subtract 1 from "
            "them first."
        )
        repairs = [count_from_zero(case, encoded.args[0])]
    return fit.finding(
        f"The last layer has {count(fit.units, 'unit')}, but {case.quote(fit.y.node)} has {fit.width} columns",
        f"The layer{on(case, fit.last)} gives {shape(fit.output)}, and the targets are "
        f"{shape(fit.y.shape)}.{made(case, fit.y.node)} {remedy}",
        repairs,
        fit.last,
    )


@rule("IndexError", library="keras")
def to_categorical_out_of_range(case: Case) -> Finding | None:
    """A label at or beyond `num_classes` in `to_categorical`."""
    frame = case.library_frame("to_categorical")
    node = argument(case.call, 0, "x") if frame and case.call else None
    labels, classes = labels_in(case, node), case.value("num_classes", frame) if frame else None
    if node is None or labels is None or classes is None:
        return None
    from_one = labels.least == 1 and labels.greatest == classes.python
    return Finding(
        f"{case.quote(node)} has labels {labels.span}, but `num_classes` is {classes.python}",
        f"That allows labels 0 to {classes.python - 1}.{made(case, node)} "
        + (
            f"They are counted from 1, so subtract 1: {code(case.program.text(node) + ' - 1')}."
            if from_one
            else f"Use `num_classes={int(labels.greatest) + 1}`, or renumber them from 0."
        ),
        [count_from_zero(case, node)] * from_one,
        origin=case.origins.maker(node),
    )


@rule(*ERRORS, library="keras")
def binary_metric_on_class_numbers(case: Case) -> Finding | None:
    """Precision, recall or AUC with class numbers and several outputs."""
    fit = _training(case) if not case.library_frame(module="keras.src.losses") else None
    metric = next(iter(case.program.calls_to("Precision", "Recall", "AUC", "F1Score")), None) if fit else None
    if fit is None or metric is None or fit.loss != SPARSE or fit.width != 1 or len(fit.output) != 2:
        return None
    return fit.finding(
        f"{case.quote(metric)} needs one label for each output",
        f"The model has {fit.units} outputs, and {case.quote(fit.y.node)} holds one class number for each sample. Use "
        f"one-hot labels with {code(ONE_HOT)}, or compute the metric on {case.where(metric)} afterwards from the "
        "predictions.",
        [],
        metric,
    )
