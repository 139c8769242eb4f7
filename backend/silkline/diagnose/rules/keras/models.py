"""The model that is being trained or asked to predict, its data, and the code that built and compiled it."""

import ast
import re
from dataclasses import dataclass
from typing import Any

from silkline.diagnose.calls import argument, called_name, is_call_to, receiver
from silkline.diagnose.case import Case, Expression
from silkline.diagnose.program import end_position
from silkline.diagnose.rules.torch.networks import as_passed, lengths
from silkline.protocol.base import Model
from silkline.protocol.cards import Exhibit
from silkline.protocol.evidence import Frame
from silkline.protocol.values import Value

Shape = list[int | None]
TRAINING = ("fit", "evaluate", "train_on_batch", "test_on_batch")
# TensorFlow raises its own classes from inside a graph.
ERRORS = ("ValueError", "RuntimeError", "IndexError", "TypeError", "OpError")


class Layer(Model):
    name: str
    type: str
    settings: dict[str, Any]
    output: Shape | None


class Network(Model):
    layers: list[Layer]
    inputs: list[Shape]
    outputs: list[Shape]
    loss: str

    @property
    def exhibits(self) -> list[Exhibit]:
        shapes = [(f"{one.name} ({one.type})", one.output) for one in self.layers if one.output]
        return [Exhibit(title="Shapes, layer by layer", shapes=shapes, clashes=[])] if shapes else []


@dataclass(frozen=True)
class Data:
    node: ast.expr
    value: Value
    live: Expression  # the node, or else the same value as Keras received it
    frame: Frame | None = None

    @property
    def shape(self) -> list[int]:
        return lengths(self.value)


@dataclass(frozen=True)
class Use:
    call: ast.Call
    model: ast.expr
    network: Network
    x: Data | None
    y: Data | None
    is_validation: bool = False


def in_use(case: Case) -> Use | None:
    """Where the failing call is `fit`, `evaluate`, `predict` or the model itself."""
    call = case.call
    if call is None or case.library_frame(module="keras") is None:
        return None
    model = receiver(call) if is_call_to(call, *TRAINING, "predict", "predict_on_batch") else call.func
    found = case.inspect("keras_model", model) if model else None
    if model is None or not found:
        return None
    y = argument(call, 1, "y") if is_call_to(call, *TRAINING) else None
    network, x = Network.model_validate(found), argument(call, 0, "x", "inputs")
    use = Use(call, model, network, data(case, x, "args[1]", "kwargs['x']"), data(case, y, "args[2]", "kwargs['y']"))
    held_out = validation_data(case, call)
    differs = any(
        one and other and one.shape[1:] != other.shape[1:] for one, other in zip((use.x, use.y), held_out, strict=False)
    )
    return Use(call, model, network, held_out[0], held_out[1], True) if differs and _is_sound(use) else use


def validation_data(case: Case, call: ast.Call) -> list[Data | None]:
    pair = argument(call, None, "validation_data")
    nodes = getattr(case.origins.maker(pair), "elts", []) if pair else []
    return [data(case, nodes[index], f"kwargs['validation_data'][{index}]") for index in (0, 1)] if nodes[1:] else []


def fits(given: list[int], wanted: Shape) -> bool:
    return len(given) == len(wanted) and all(want in (None, size) for size, want in zip(given, wanted, strict=True))


def _is_sound(use: Use) -> bool:
    """Whether the training data has the model's shapes, so that the fault must lie elsewhere."""
    network = use.network
    if not (use.x and use.y and network.inputs and network.outputs):
        return False
    wanted = [*network.outputs[0][:-1], 1] if "sparse" in network.loss.lower() else network.outputs[0]
    return fits(use.x.shape, network.inputs[0]) and (fits(use.y.shape, wanted) or fits([*use.y.shape, 1], wanted))


def data(case: Case, node: ast.expr | None, *received_as: str) -> Data | None:
    """An argument that is itself a call is read from Keras's outermost frame, which wraps every public method."""
    if node is None:
        return None
    if value := case.value(node):
        return Data(as_passed(case, node), value, node)
    frame = case.library_frames[0]
    return next((Data(node, value, text, frame) for text in received_as if (value := case.value(text, frame))), None)


def layer_calls(case: Case) -> list[ast.Call]:
    """The calls that create layers and inputs, in the order of the text."""
    calls = [
        call
        for source in list(case.program.sources)
        for call in sorted(case.program.nodes(source, ast.Call), key=end_position)
    ]
    named = [call for call in calls if called_name(call)[:1].isupper()]
    return [call for call in named if re.search(r"keras\.(layers\.|Input)", case.origins.qualified(call.func))]


def built_by(case: Case, layer: Layer, setting: str) -> ast.Call | None:
    """The last call that creates a layer of this type and size."""
    sized = [(call, size) for call in case.program.calls_to(layer.type) if (size := argument(call, 0, setting))]
    return next(
        (call for call, size in reversed(sized) if case.constant(size) in (None, layer.settings.get(setting))), None
    )


def declared_shape(case: Case) -> ast.expr | None:
    """The expression that gives the model's input shape, if there is only one."""
    found = [
        argument(call, 0, "shape", "input_shape")
        if is_call_to(call, "Input", "InputLayer")
        else argument(call, None, "input_shape", "input_dim")
        for call in layer_calls(case)
        if not is_call_to(call, "Embedding")
    ]
    shapes = [one for one in found if one]
    return shapes[0] if len(shapes) == 1 else None


def compiled_loss(case: Case) -> ast.expr | None:
    """The loss as it is written in the last `compile`."""
    losses = [loss for call in case.program.calls_to("compile") if (loss := argument(call, 1, "loss"))]
    return case.origins.maker(losses[-1]) if losses else None
