"""Recurrent layers: their input, their state and the pair that they return."""

import ast

from silkline.diagnose.calls import argument, called_name
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.provenance import made
from silkline.diagnose.rules.torch.layer_calls import failing_layer
from silkline.diagnose.rules.torch.networks import on
from silkline.diagnose.rules.torch.tensors import (
    failing_inputs,
    in_keras,
)
from silkline.diagnose.wording import code, count, shape

RECURRENT = "LSTM|GRU|RNN"


@rule("RuntimeError", library="torch")
def recurrent_input_size(case: Case) -> Finding | None:
    """A recurrent layer built for another number of features at each step."""
    call = failing_layer(case, RECURRENT) if case.match("input_size") else None
    if call is None:
        return None
    wanted, size = call.layer.settings["input_size"], call.shape[-1]
    if wanted == 1 and len(call.shape) < 3:
        remedy = f"Add the feature axis with `.unsqueeze(-1)`, to get {shape([*call.shape, 1])}."
        repairs = call.reshape("Add the feature axis", ".unsqueeze(-1)")
    elif len(call.shape) == 3 and call.shape[1] == wanted:
        remedy = f"If its last two axes are swapped, use `.transpose(1, 2)`. Otherwise set `input_size={size}`."
        repairs = call.reshape("Swap the last two axes", ".transpose(1, 2)") + call.resize("input_size", size)
    else:
        remedy, repairs = call.resizing("input_size", size), call.resize("input_size", size)
    return call.finding(
        f"{call.name} takes {count(wanted, 'feature')} at each step but gets {size}",
        f"`input_size` is the length of the last axis, not the number of steps, and {call.input} has shape "
        f"{shape(call.shape)}.{made(case, call.data)} {remedy}",
        repairs,
    )


@rule("RuntimeError", library="torch")
def hidden_state_shape(case: Case) -> Finding | None:
    """A first hidden state of the wrong shape, often for want of `batch_first=True`."""
    found = case.match(r"Expected hidden\S* size \((\d+), (\d+), (\d+)\), got .(\d+), (\d+), (\d+)")
    call = failing_layer(case, RECURRENT) if found else None
    if found is None or call is None or case.call is None:
        return None
    numbers = [int(one) for one in found.groups()]
    wanted, given, state = numbers[:3], numbers[3:], argument(case.call, 1, "hx")
    if not call.layer.settings.get("batch_first") and given[1] == call.shape[0] != wanted[1]:
        return call.finding(
            f"{call.name} reads axis 1 as the batch",
            f"By default it takes (steps, batch, features), so it sees a batch of {wanted[1]} in {call.input}, of "
            "shape "
            f"{shape(call.shape)}, while the state is for {given[1]}. Add `batch_first=True`{on(case, call.built)}.",
            [Repair("Put the batch first", case.edit.set_keyword(call.built, "batch_first", "True"))]
            if call.built
            else [],
        )
    maker = case.origins.maker(state) if state else None
    states = [case.origins.maker(one) for one in maker.elts] if isinstance(maker, ast.Tuple) else [maker]
    zeros = [one for one in states if isinstance(one, ast.Call) and called_name(one) == "zeros" and len(one.args) == 3]
    batch = f"{case.edit.operand(case.call.args[0])}.size({int(not call.layer.settings.get('batch_first'))})"
    edits = [
        case.edit.replace(
            node, batch if axis == 1 and case.program.scope(one) is case.program.scope(case.call) else str(wanted[axis])
        )
        for one in zeros
        for axis, node in enumerate(one.args)
        if wanted[axis] != given[axis]
    ]
    return call.finding(
        f"The state given to {call.name} has shape {shape(given)}, not {shape(wanted)}",
        f"It must be (layers x directions, batch, hidden size), even with `batch_first`: here {wanted[0]}, a batch of "
        f"{wanted[1]} and {wanted[2]}.{made(case, state)} Make it that shape, or leave it out to start from zeros.",
        [Repair("Make the state fit", *edits)] if edits else [],
    )


@rule("TypeError", "AttributeError", library="torch")
def recurrent_output_is_a_pair(case: Case) -> Finding | None:
    """The (output, state) pair of a recurrent or attention layer, used as a tensor."""
    if not case.match(r"\btuple\b") or in_keras(case):
        return None
    for node in failing_inputs(case):
        maker = case.origins.maker(node)
        model = case.value(maker.func) if isinstance(maker, ast.Call) else None
        if model and isinstance(maker, ast.Call) and model.is_a("torch.RNNBase", "torch.MultiheadAttention"):
            return Finding(
                f"{case.quote(node)} is the pair that {case.quote(maker.func)} returns, not a tensor",
                f"On {case.where(maker)} the {model.type_name} gives a tuple: the output at every step, then "
                f"{'the last hidden state' if model.is_a('torch.RNNBase') else 'the attention weights'}. Unpack it, "
                f"as in {code('out, _ = ' + case.program.text(maker))}, or take `[0]`.",
                [Repair("Take the output", case.edit.append(maker, "[0]"))],
                origin=maker,
            )
    call = failing_layer(case)
    if call is None or call.given.kind != "tuple" or not case.program.calls_to(*RECURRENT.split("|")) or call.data:
        return None
    return Finding(
        f"A recurrent layer in a Sequential passes a tuple to {call.name}",
        "It returns (output, state), and `nn.Sequential` hands both to the next layer. Write a module whose `forward` "
        "unpacks it with `out, _ = self.rnn(x)` and passes `out` on.",
        origin=call.built,
    )


@rule("TypeError", "AttributeError", library="torch")
def lstm_state_is_a_pair(case: Case) -> Finding | None:
    """An LSTM's (hidden, cell) state, used as the hidden state."""
    given = failing_inputs(case)
    for node in given if case.match(r"\btuple\b") else []:
        binding, value = case.origins.binding(node), case.value(node)
        call = binding.value if binding and binding.how == "unpacked" else None
        model = case.value(call.func) if isinstance(call, ast.Call) else None
        if call and model and model.is_a("torch.LSTM") and value and value.kind == "tuple":
            return Finding(
                f"{case.quote(node)} is the LSTM's (hidden, cell) pair, not a tensor",
                f"Unlike a GRU, it returns two states: {value.summary}. Unpack them on {case.where(call)} with `out, "
                "(h, c) = ...`, and take `h[-1]` for the last layer's hidden state.",
                origin=call,
            )
    return None
