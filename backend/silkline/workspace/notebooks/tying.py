"""Ties the inputs that a kernel ran to the cells of its notebooks."""

from collections import defaultdict
from typing import NamedTuple

from silkline.protocol.cells import Cell, cell_address
from silkline.protocol.evidence import Evidence, Source
from silkline.protocol.patches import Change
from silkline.workspace.notebooks.naming import cell_label, cell_number
from silkline.workspace.notebooks.typed import as_typed

LEAST_LIKENESS = 0.6


class _Placed(NamedTuple):
    notebook: str
    cell: Cell


def tie_by_id(evidence: Evidence, notebook: str, names: set[str]) -> None:
    """What can be said of these sources before the notebook has been read."""
    for source in map(evidence.sources.get, names):
        if source and source.cell_id:
            _tie(evidence, source, cell_address(notebook, source.cell_id))


def tie(evidence: Evidence, notebooks: dict[str, list[Cell]]) -> None:
    """By the id that came with the input. Without one, by its execution count, or else by a text that is unique."""
    by_id, by_count, by_text = (defaultdict[str | None, list[_Placed]](list) for _ in range(3))
    for one in (_Placed(notebook, cell) for notebook, cells in notebooks.items() for cell in cells):
        by_id[one.cell.id].append(one)
        if one.cell.kind == "code":
            by_count[f"<cell {one.cell.execution_count}>"].append(one)
            by_text[one.cell.text.rstrip("\n")].append(one)
    for source in evidence.sources.values():
        if not source.is_input:
            continue
        same = by_text[typed := source.typed_text.rstrip("\n")]
        # A count may be left from an earlier session, and a copy of a cell has it too.
        counted = [one for one in by_count[source.name] if one in same]
        edited = [one for one in by_count[source.name] if not same and _is_like(one.cell.text, typed)]
        guesses = counted or same or edited
        # A copy of a notebook has the same ids, and may share the kernel.
        named = by_id[source.cell_id]
        if len(named) > 1:
            named, guesses = [one for one in named if one in by_count[source.name]], []
            named = [one for one in named if one in same] or named
        if not (named or len(guesses) == 1):
            _tie(evidence, source, None)
            continue
        notebook, found = (named or guesses)[0]
        fields = {"cell_id": found.id}
        if found.text != source.typed_text and found.text.rstrip("\n") == typed:
            fields["typed"] = found.text  # IPython's history drops the last line ends
        _tie(evidence, source, cell_address(notebook, found.id), **fields)


def in_its_cell(evidence: Evidence, change: Change) -> Change:
    """A change to an input, as one to the text that its cell had when it ran. Any other stays as it is."""
    source = evidence.sources.get(change.source)
    after = as_typed(source, change.after) if source and source.cell else None
    if not (source and source.cell) or after is None:
        return change
    return Change(source=source.cell, before=source.typed_text, after=after)


def _tie(evidence: Evidence, source: Source, address: str | None, **fields: str) -> None:
    """As a copy, since the next error in this kernel may be given the same source."""
    label = cell_label(address) if address and cell_number(address) else f"In [{source.name[6:-1]}]"
    evidence.sources[source.name] = source.model_copy(update={"cell": address, "label": label, **fields})


def _is_like(text: str, other: str) -> bool:
    from rapidfuzz.distance import Indel

    return Indel.normalized_similarity(text, other, score_cutoff=LEAST_LIKENESS) > 0
