"""The layer that raised: its settings, what it was given, where it was built, and the shapes on the way to it."""

import ast
import math
import re
from dataclasses import dataclass
from typing import Any

from silkline.diagnose.calls import argument, called_name, is_call_to, receiver
from silkline.diagnose.case import Case, Expression
from silkline.diagnose.findings import Finding, Repair
from silkline.diagnose.program import end_position
from silkline.diagnose.provenance import made
from silkline.diagnose.rules.torch.networks import as_passed, lengths, on, set_size
from silkline.diagnose.rules.torch.tensors import in_keras
from silkline.diagnose.wording import code, shape
from silkline.protocol.base import Model
from silkline.protocol.cards import Exhibit
from silkline.protocol.evidence import Frame
from silkline.protocol.values import Value


class Weight(Model):
    name: str
    dtype: str
    device: str
    requires_grad: bool


class Layer(Model):
    id: int
    name: str  # its path within the model that was asked about
    type: str
    settings: dict[str, Any]
    weights: list[Weight]


def layers_of(case: Case, model: Expression | None, frame: Frame | None = None) -> list[Layer]:
    found = case.inspect("torch_layers", model, frame=frame) if model else None
    return [Layer.model_validate(one) for one in found or []]


@dataclass(frozen=True)
class LayerCall:
    case: Case
    layer: Layer
    given: Value
    frame: Frame  # where `args` are the layer's inputs
    data: ast.expr | None  # the user's expression for `given`; None between the layers of a Sequential
    built: ast.Call | None

    @property
    def shape(self) -> list[int]:
        return lengths(self.given)

    @property
    def name(self) -> str:
        call = self.case.call
        if call and not self.layer.name:
            return self.case.quote(call.func)
        return self.case.quote(self.built) if self.built else code(self.layer.name)

    @property
    def named(self) -> str:
        """With the line that built it."""
        return self.name + (f" ({self.case.where(self.built)})" if self.built else "")

    @property
    def input(self) -> str:
        return self.case.quote(self.data) if self.data else "the previous layer's output"

    def resize(self, setting: str, size: int, index: int = 0, choice: str = "") -> list[Repair]:
        node = argument(self.built, index, setting) if self.built else None
        edits = [set_size(self.case, node, size, self.layer.settings.get(setting))] if node else []
        return [Repair(f"Set `{setting}` to {size}", edit, choice=choice) for edit in edits]

    def resizing(self, setting: str, size: int) -> str:
        return f"Set {code(f'{setting}={size}')}{on(self.case, self.built)}."

    def reshape(self, title: str, suffix: str, choice: str = "") -> list[Repair]:
        return [Repair(title, self.case.edit.append(self.data, suffix), choice=choice)] if self.data else []

    @property
    def exhibits(self) -> list[Exhibit]:
        return [
            Exhibit(title="Shapes, layer by layer", shapes=[(name, [*size]) for name, size in _steps(self)], clashes=[])
        ]

    def finding(self, headline: str, detail: str, repairs: list[Repair]) -> Finding:
        return Finding(headline[0].upper() + headline[1:], detail, repairs, origin=self.built, exhibits=self.exhibits)

    def single_sample(self) -> Finding | None:
        case = self.case
        root = next(frame for frame in case.error.frames if frame.function == "_call_impl")
        outer = case.error.frames[: case.error.frames.index(root)]
        entry = next((case.node_of(frame) for frame in reversed(outer) if frame in case.user_frames), None)
        data, given = argument(entry, 0) if isinstance(entry, ast.Call) else None, case.value("args[0]", root)
        if data is None or given is None or given.shape is None:
            return None
        return self.finding(
            f"{case.quote(data)} is one sample with no batch axis",
            f"Its shape is {shape(given.shape)}, so {self.named} gets {shape(self.shape)} and takes the first axis "
            f"for the batch. Use `.unsqueeze(0)` to make a batch of one, {shape([1, *given.shape])}.{made(case, data)}",
            [Repair("Add the batch axis", case.edit.append(data, ".unsqueeze(0)"))],
        )


def failing_layer(case: Case, types: str = "") -> LayerCall | None:
    """`types` is a pattern for the start of the layer's class name."""
    frames = [frame for frame in case.library_frames if frame.function == "_call_impl"]
    if not frames or case.call is None or in_keras(case):
        return None
    own, given = layers_of(case, "self", frames[-1]), case.value("args[0]", frames[-1])
    if not own or given is None or not re.match(types, own[0].type):
        return None
    layer = next((one for one in layers_of(case, "self", frames[0]) if one.id == own[0].id), own[0])
    first, node = case.value("args[0]", frames[0]), argument(case.call, 0)
    is_unchanged = first is not None and (first.kind, first.shape) == (given.kind, given.shape)
    is_first = set(layer.name.split(".")) <= {"", "0"} or not _weighted_before(case, frames[0], layer)
    data = as_passed(case, node) if node and is_unchanged and is_first else None
    return LayerCall(case, layer, given, frames[-1], data, constructor(case, case.call.func, layer))


def _weighted_before(case: Case, frame: Frame, layer: Layer) -> bool:
    return next((one.id for one in layers_of(case, "self", frame) if one.weights), layer.id) != layer.id


def constructor(case: Case, model: ast.expr, layer: Layer) -> ast.Call | None:
    """The call that built a layer, by its path within the model, else as the only one that fits."""
    node: ast.expr | None = _unmoved(case, model)
    for step in filter(None, layer.name.split(".")):
        node = _member(case, node, step) if node else None
    if isinstance(node, ast.Call) and called_name(node) == layer.type:
        return node
    sizes = [size for size in layer.settings.values() if type(size) is int]
    fitting = [
        call
        for call in case.program.calls_to(layer.type)
        if all(size in sizes for size in map(case.constant, call.args[:2]) if type(size) is int)
    ]
    return fitting[0] if len(fitting) == 1 else None


def sized_like(case: Case, size: ast.expr, width: int) -> ast.expr | None:
    """The `in_features` of the linear layer that takes rows of this width."""
    sizes = [one for call in case.program.calls_to("Linear") if (one := argument(call, 0, "in_features"))]
    return next((one for one in sizes if case.constant(one) == width or ast.unparse(one) == ast.unparse(size)), None)


def rewiden(case: Case, size: ast.expr, width: int, real: int) -> list[Repair]:
    """Changes the width in a `view`, and in the linear layer that follows it."""
    places = [one for one in (size, sized_like(case, size, width)) if one]
    return [Repair(f"Use {real} features", *(case.edit.replace(one, str(real)) for one in places))]


def _unmoved(case: Case, model: ast.expr) -> ast.expr:
    maker = case.origins.maker(model)
    inner = receiver(maker) if is_call_to(maker, "to", "cuda", "cpu", "eval", "train", "float", "double") else None
    return case.origins.maker(inner) if inner else maker


def _member(case: Case, model: ast.expr, step: str) -> ast.expr | None:
    if isinstance(model, ast.Call) and called_name(model) == "Sequential":
        found = argument(model, int(step)) if step.isdigit() else None
    else:
        owner = case.origins.class_of(model)
        bindings = [
            one for method in (owner.body if owner else []) for one in case.bindings.in_scope(method, f"self.{step}")
        ]
        found = bindings[-1].value if bindings else None
    return _unmoved(case, found) if found else None


def _steps(call: LayerCall) -> list[tuple[str, list[int]]]:
    """Worked out from the layers' settings, and shown in full only if that arrives at the real shape."""
    case = call.case
    root = next(frame for frame in case.error.frames if frame.function == "_call_impl")
    start, arrival = lengths(case.value("args[0]", root)), (f"into {call.layer.type}", call.shape)
    steps, size = [("input", start)], start
    for layer in _route(case, layers_of(case, "self", root)):
        if layer.id == call.layer.id or not size:
            break
        if (after := _output_shape(layer, size)) != size:
            steps.append((f"after {layer.name} ({layer.type})", size := after))
    if len(steps) == 1 and start == call.shape:
        return [arrival]
    return [*steps, arrival] if math.prod(size) == math.prod(call.shape) else [steps[0], arrival]


def _route(case: Case, layers: list[Layer]) -> list[Layer]:
    """The layers in the order in which the model's `forward` calls them."""
    frame = next((frame for frame in case.user_frames if frame.function == "forward"), None)
    running = case.node_of(frame) if frame else None
    if running is None or layers[0].type == "Sequential":
        return layers
    calls = [one for one in ast.walk(case.program.scope(running)) if isinstance(one, ast.Call)]
    route = []
    for call in sorted(calls, key=end_position):
        name, window = called_name(call), argument(call, 1, "kernel_size")
        if name in ("flatten", "view", "reshape"):
            route.append(Layer(id=0, name=name, type="Flatten", settings={}, weights=[]))
        elif re.fullmatch(r"(max|avg)_pool\dd", name) and isinstance(window, ast.Constant):
            settings = {"kernel_size": window.value, "stride": window.value}
            route.append(Layer(id=0, name=name, type=f"Pool{name[-2:]}", settings=settings, weights=[]))
        else:
            route += [layer for layer in layers if layer.name.partition(".")[0] == name]
    return route


def _output_shape(layer: Layer, size: list[int]) -> list[int]:
    settings = layer.settings
    if layer.type == "Flatten":
        return [size[0], math.prod(size[1:])]
    if layer.type == "Linear":
        return [*size[:-1], settings["out_features"]]
    if layer.type == "Embedding":
        return [*size, settings["embedding_dim"]]
    found = re.fullmatch(r"(?:Conv|\w*Pool)(\d)d", layer.type)
    if found is None or len(size) != int(found[1]) + 2:
        return size

    def along(name: str, axis: int, default: int) -> int:
        setting = settings.get(name, default)
        return int(setting[axis] if isinstance(setting, list) else setting)

    def length(axis: int, before: int) -> int:
        reach = along("dilation", axis, 1) * (along("kernel_size", axis, 1) - 1) + 1
        return along(
            "output_size", axis, (before + 2 * along("padding", axis, 0) - reach) // along("stride", axis, 1) + 1
        )

    return [size[0], settings.get("out_channels", size[1]), *(length(*pair) for pair in enumerate(size[2:]))]
