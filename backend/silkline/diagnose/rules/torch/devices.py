"""Where tensors live, and GPUs that are missing or full."""

import ast
import re

from silkline.diagnose.calls import argument, is_call_to, receiver
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.provenance import made
from silkline.diagnose.rules.torch.layer_calls import failing_layer
from silkline.diagnose.rules.torch.tensors import (
    operands,
    parts,
    with_torch,
)
from silkline.diagnose.wording import code, shown
from silkline.protocol.cards import Exhibit
from silkline.protocol.values import Table

FALLBACK = '"cuda" if torch.cuda.is_available() else "cpu"'
_GIB = {"bytes": 2.0**-30, "KiB": 2.0**-20, "MiB": 2.0**-10, "GiB": 1.0}


@rule("RuntimeError", library="torch")
def tensors_on_different_devices(case: Case) -> Finding | None:
    """Data on one device, and the model or other data on another."""
    if not case.match(
        r"on the same device|not on the expected device|Input type \(torch.*weight type \(torch|"
        r"indices should be either on cpu"
    ):
        return None
    places = [(node, case.quote(node), str(value.device)) for node, value in operands(case)]
    call = failing_layer(case)
    if call and call.layer.weights and case.call and (data := call.data or argument(case.call, 0)):
        places = [
            (data, case.quote(data), str(call.given.device)),
            (case.call.func, call.name, call.layer.weights[0].device),
        ]
    remedy = "Move the model and every tensor to one device. For a tensor, keep the result: `x = x.to(device)`."
    behind = next((one for one in places if one[2] == "cpu"), None)
    ahead = next((one for one in places if one[2] != "cpu"), None)
    if behind is None or ahead is None:
        return Finding(
            "One operation mixes tensors on different devices",
            f"{remedy} New tensors start on the CPU.",
            confidence="likely",
        )
    node, name, _ = behind
    moves = [
        one.value
        for one in case.origins.mutations(node)
        if isinstance(one, ast.Expr) and is_call_to(one.value, "to", "cuda")
    ]
    if case.call and node is case.call.func:
        story, repairs = " Layers kept in a plain list, or made after `.to(...)`, do not move with the model.", []
    elif moves:
        story = f" {case.quote(moves[0])} on {case.where(moves[0])} returns a moved copy, which is thrown away."
        repairs = [
            Repair(
                "Keep the moved tensor",
                case.edit.replace(
                    case.program.statement(moves[0]), f"{case.program.text(node)} = {case.program.text(moves[0])}"
                ),
            )
        ]
    else:
        target = case.edit.literal(ahead[2], node) if call else f"{case.edit.operand(ahead[0])}.device"
        story, repairs = made(case, node), [Repair(f"Move it to {ahead[2]}", case.edit.append(node, f".to({target})"))]
    table = Table(columns=["device"], index=[one[1].strip("`") for one in places], rows=[[one[2]] for one in places])
    return Finding(
        f"{name} is on the CPU, but {ahead[1]} is on {ahead[2]}",
        f"{story} {remedy}".strip(),
        repairs,
        origin=moves[0] if moves else case.origins.maker(node),
        exhibits=[Exhibit(title="Where each tensor lives", table=table)],
    )


@rule("TypeError", library="torch")
def numpy_from_gpu_tensor(case: Case) -> Finding | None:
    """A tensor on a GPU, turned into an array or plotted."""
    if (found := case.match(r"can't convert (\S+) device type tensor to numpy")) is None:
        return None
    nodes = [node for node, value in operands(case) if value.device != "cpu"]
    return Finding(
        f"{case.quote(nodes[0]) if nodes else 'The tensor'} is on {found[1]}, and NumPy works only on the CPU",
        "Copy it back first with `.detach().cpu().numpy()`.",
        [Repair("Copy it to the CPU", *(case.edit.append(node, ".detach().cpu()") for node in nodes))] * bool(nodes),
    )


@rule("AssertionError", "RuntimeError", library="torch")
def cuda_not_available(case: Case) -> Finding | None:
    """Asking for a GPU that this PyTorch or this computer does not have."""
    if not case.match(
        "not compiled with CUDA|no NVIDIA driver|No CUDA GPUs are available|not linked with support for "
        "(cuda|mps)|from the 'CUDA' backend"
    ):
        return None
    why = (
        "This PyTorch build has no support for that device"
        if case.match("compiled|linked|backend")
        else "PyTorch finds no NVIDIA GPU with a working driver"
    )
    sources = case.program.everywhere(ast.Constant)
    used = [one for part in parts(case.node) for one in case.origins.upstream(part) if one in sources]
    named = [one for one in used if isinstance(one, ast.Constant) and re.fullmatch(r"cuda(:\d+)?|mps", str(one.value))]
    test = case.program.parent(named[0]) if named else None
    edits, place = [], named[0] if named else case.node
    if isinstance(test, ast.IfExp) and isinstance(test.test, ast.Attribute):
        why += f", and {case.quote(test.test)} lacks its brackets, so it always counts as true"
        edits = [case.edit.append(test.test, "()")]
    elif named:
        edits = [case.edit.replace(named[0], FALLBACK)]
    elif case.call and is_call_to(case.call, "cuda") and (owner := receiver(case.call)):
        edits = [case.edit.replace(case.call, f"{case.edit.operand(owner)}.to({FALLBACK})")]
    return Finding(
        "The code asks for a GPU, and none is available here",
        f"{why}.{f' The device is chosen on {case.where(place)}.' if place else ''} To fall back to the CPU, use "
        f"{code(FALLBACK)} as the device. "
        "To use a GPU, install the PyTorch build for it.",
        [Repair("Use the CPU where there is no GPU", *with_torch(case, place, *edits))] if edits and place else [],
        origin=place,
    )


@rule("RuntimeError", library="torch")
def device_name_unknown(case: Case) -> Finding | None:
    """A device called `gpu`, or by another name that PyTorch does not know."""
    if (found := case.match(r"at start of device string: (\S+)")) is None:
        return None
    typed = [
        one
        for part in parts(case.node)
        for one in case.origins.upstream(part)
        if isinstance(one, ast.Constant) and one.value == found[1]
    ]
    mended = '"cpu"' if found[1].lower() == "cpu" else FALLBACK
    return Finding(
        f"PyTorch has no device named {shown(found[1])}",
        f"Names are lower case: `cpu`, `cuda` for an NVIDIA GPU, `mps` for Apple's. Use {code(mended)}.",
        [Repair("Use PyTorch's name", case.edit.replace(one, mended)) for one in typed[:1]],
    )


@rule("RuntimeError", library="torch")
def checkpoint_saved_on_gpu(case: Case) -> Finding | None:
    """Loading tensors that were saved on a GPU, where there is none."""
    if not case.match("deserialize object on (a )?CUDA device"):
        return None
    return Finding(
        "The file's tensors were saved on a GPU that is not available here",
        "`torch.load` puts each tensor back on the device that it came from. Pass `map_location='cpu'`.",
        [Repair("Load onto the CPU", case.edit.set_keyword(case.call, "map_location", '"cpu"'))]
        if case.call and is_call_to(case.call, "load")
        else [],
    )


def _gibibytes(case: Case, *patterns: str) -> float:
    found = next(filter(None, (case.match(one.replace("#", r"([\d.]+) (\w+)")) for one in patterns)), None)
    return float(found[1]) * _GIB.get(found[2], 0) if found else 0


@rule("RuntimeError", "OutOfMemoryError", library="torch")
def gpu_out_of_memory(case: Case) -> Finding | None:
    """A GPU that is full: of one huge tensor, of kept graphs, of gaps, or of other programs."""
    if not case.match("(CUDA|HIP|MPS backend) out of memory"):
        return None
    asked, total = _gibibytes(case, "Tried to allocate #"), _gibibytes(case, "total capaci?ty of #", "# total capacity")
    used, free = (
        _gibibytes(case, "# is allocated by PyTorch", "# already allocated"),
        _gibibytes(case, "# is free", "# free"),
    )
    gaps = _gibibytes(case, "# is reserved by PyTorch but") or max(_gibibytes(case, "# reserved in total") - used, 0)
    sums = case.program.everywhere(ast.AugAssign)
    losses = {ast.unparse(owner) for call in case.program.calls_to("backward") if (owner := receiver(call))}
    kept = next((one for one in sums if ast.unparse(one.value) in losses), None)
    batch = next(
        (size for call in case.program.calls_to("DataLoader") if (size := argument(call, 1, "batch_size"))), None
    )
    smaller = (
        f"Lower the batch size{f' ({case.quote(batch)} on {case.where(batch)})' if batch else ''} or the input size"
    )
    if asked > total > 0:
        advice = f"That one tensor is larger than the whole GPU. {smaller}, and check the shapes on this line."
    elif total - free - used - gaps > max(total / 3, 1):
        advice = (
            f"About {total - free - used - gaps:.1f} GiB is held outside PyTorch's tensors. Close other kernels and "
            "programs that `nvidia-smi` lists."
        )
    elif gaps > max(asked, total / 10):
        advice = (
            f"Another {gaps:.1f} GiB is reserved but fragmented. Set "
            "`PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True` before starting Python."
        )
    else:
        advice = f"{smaller}, predict under `torch.no_grad()`, or use mixed precision."
    if kept:
        advice += f" {case.quote(kept)} on {case.where(kept)} keeps every pass's history: add `.item()`."
    amounts = (
        f"PyTorch asked for {asked:.3g} GiB with {free:.3g} GiB free of {total:.3g} GiB, and its tensors hold "
        f"{used:.3g} GiB. "
    )
    return Finding("The GPU is out of memory", amounts * bool(total) + advice, origin=kept or batch)


@rule("RuntimeError", "AcceleratorError", library="torch")
def gpu_assertion_failed(case: Case) -> Finding | None:
    """A device-side assert, which is nearly always an index out of range."""
    if not case.match("device-side assert triggered"):
        return None
    return Finding(
        "A check failed on the GPU, most often for a label or id that is out of range",
        "The GPU reports late, so this line may be innocent. Labels must run from 0 to the number of outputs minus "
        "1, and "
        "ids must be below `num_embeddings`. Restart the kernel, since the GPU is now unusable, and run once on the "
        "CPU to see the real error.",
        confidence="likely",
    )
