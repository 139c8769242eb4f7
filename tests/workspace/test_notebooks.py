import json
import os
import re

import nbformat
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from silkline.protocol.cells import Cell, cell_address, new_cell_address
from silkline.protocol.errors import BadInput, NotFound, Refused, Stale, Unwritable
from silkline.protocol.patches import Change
from silkline.workspace.lines import split_lines
from silkline.workspace.notebooks.document import LARGEST_NOTEBOOK, parse
from silkline.workspace.notebooks.patching import patch
from silkline.workspace.policy import Policy
from tests.workspace.editors import MemoryEditor

OUTPUT = {"output_type": "stream", "name": "stdout", "text": ['"source": ["é"]\n']}
LINES = ["x = 1", "", "s = 'é😀'", 'p = "a\\n", "b"', "\tif a < b:", "\\", "%time f()", '","', "\x0c\u2028"]
texts = st.lists(st.sampled_from(LINES), max_size=5).map("\n".join)
styles = st.fixed_dictionaries(
    {
        "indent": st.sampled_from([None, 1, 2, 4, "\t"]),
        "ascii_only": st.booleans(),
        "as_list": st.booleans(),
        "line_end": st.sampled_from(["\n", "\r\n"]),
        "bom": st.sampled_from(["", "\ufeff"]),
        "minor": st.sampled_from([0, 4, 5]),
    }
)
quick = settings(derandomize=True, max_examples=300, deadline=None, suppress_health_check=list(HealthCheck))


def written(sources, indent=1, ascii_only=False, as_list=True, line_end="\n", bom="", minor=5):
    cells = [
        {"cell_type": "code", "execution_count": n, "metadata": {"source": "é"}, "outputs": [OUTPUT]}
        | {"source": split_lines(source) if as_list and isinstance(source, str) else source}
        | ({"id": f"c{n}"} if minor == 5 else {})
        for n, source in enumerate(sources, 1)
    ]
    notebook = {"metadata": {"cells": []}, "cells": cells, "nbformat": 4, "nbformat_minor": minor}
    separators = (",", ":") if indent is None else None
    text = json.dumps(notebook, indent=indent, ensure_ascii=ascii_only, separators=separators) + "\n"
    return (bom + text.replace("\n", line_end)).encode()


def patched(data, afters):
    document = parse(data, "n.ipynb")
    pairs = zip(document.cells, afters, strict=True)
    changes = [Change(source=cell_address("n.ipynb", c.id), before=c.text, after=t) for c, t in pairs if c.text != t]
    return patch(document, changes, "n.ipynb")


@quick
@given(st.lists(st.tuples(texts, texts), min_size=1, max_size=3), styles)
def test_a_patched_file_is_what_its_own_writer_would_have_saved(pairs, style):
    befores, afters = zip(*pairs, strict=True)
    assert patched(written(befores, **style), afters) == written(afters, **style)


@quick
@given(st.lists(st.sampled_from(["a", "b\n", "\n", "\r", "\r\n", "", "c\nd", '"']), max_size=6), texts, st.data())
def test_any_split_of_a_source_and_any_line_end_takes_an_edit(parts, added, data):
    original = written([parts])
    lines = parse(original, "n.ipynb").cells[0].text.split("\n")
    start = data.draw(st.integers(0, len(lines)))
    lines[start : start + data.draw(st.integers(0, 2))] = added.split("\n")
    assert parse(patched(original, ["\n".join(lines)]), "n.ipynb").cells[0].text == "\n".join(lines)


def test_escapes_and_line_ends_inside_a_cell_stay():
    original = written([["if a < b:\r\n", "    c = a / 2\r\n", "d"]]).replace(b"<", rb"\u003c").replace(b"/", rb"\/")
    expected = original.replace(b"2\\r", b"3\\r").replace(b"b:", b"z:")
    assert patched(original, ["if a < z:\n    c = a / 3\nd"]) == expected


@pytest.fixture
def notebook(tmp_path):
    path = tmp_path / "analysis.ipynb"
    path.write_bytes(written(["a = 1", "b = 1", "c = 1"]))
    return path


def change(notebook, cell_id, name):
    return Change(source=cell_address(str(notebook), cell_id), before=f"{name} = 1", after=f"{name} = 2")


async def test_cells_and_files_change_together_or_not_at_all(workspace, notebook, saved):
    (script, in_script), original = saved(), notebook.read_bytes()
    with pytest.raises(Stale, match=r"analysis\.ipynb, cell 3 has changed"):
        await workspace.apply([in_script, change(notebook, "c1", "a"), change(notebook, "c3", "other")])
    assert (notebook.read_bytes(), script.read_bytes()) == (original, b"x = 1\r\n")
    applied = await workspace.apply([change(notebook, "c1", "a"), in_script, change(notebook, "c3", "c")])
    assert (notebook.read_bytes(), script.read_bytes()) == (written(["a = 2", "b = 1", "c = 2"]), b"x = 2\r\n")
    await workspace.undo(applied)
    assert (notebook.read_bytes(), script.read_bytes()) == (original, b"x = 1\r\n")


async def test_a_refusing_editor_puts_the_notebook_back(workspace, notebook, saved):
    class Refusing(MemoryEditor):
        async def edit(self, buffers):
            raise Stale("Typed meanwhile.")

    (script, in_script), original = saved(), notebook.read_bytes()
    workspace.editor = Refusing({script: in_script.before})
    with pytest.raises(Stale):
        await workspace.apply([change(notebook, "c1", "a"), change(notebook, "c2", "b"), in_script])
    assert notebook.read_bytes() == original


async def test_undo_keeps_what_was_saved_in_other_cells_since(workspace, notebook):
    applied = await workspace.apply([change(notebook, "c1", "a")])
    notebook.write_bytes(written(["a = 2", "mine", "c = 1"]))
    await workspace.undo(applied)
    assert notebook.read_bytes() == written(["a = 1", "mine", "c = 1"])


async def test_an_open_notebook_is_edited_in_the_editor_even_if_it_was_read_from_disk(workspace, notebook):
    notebook.write_bytes(original := written(["a = 1", "b = 1"], minor=2))
    edit = change(notebook, (await workspace.cells(notebook))[1].id, "b")
    workspace.editor = MemoryEditor({}, {notebook: [Cell(id="x", text="a = 1"), Cell(id="y", text="b = 1")]})
    applied = await workspace.apply([edit])
    assert (await workspace.read(cell_address(str(notebook), "y")), notebook.read_bytes()) == ("b = 2", original)
    await workspace.undo(applied)
    assert await workspace.read(edit.source) == "b = 1"
    with pytest.raises(Unwritable, match="open as a notebook"):
        await workspace.apply([Change(source=str(notebook), before=original.decode(), after="{}")])
    with pytest.raises(NotFound):
        await workspace.read(cell_address(str(notebook), "gone"))


async def test_a_notebook_that_is_open_as_text_is_read_there_and_never_patched(workspace, notebook):
    original = notebook.read_bytes()
    workspace.editor = MemoryEditor({notebook: written(["a = 1", "unsaved"]).decode()})
    assert [cell.text for cell in await workspace.cells(notebook)] == ["a = 1", "unsaved"]
    with pytest.raises(Unwritable, match="open as plain text"):
        await workspace.apply([change(notebook, "c1", "a")])
    assert notebook.read_bytes() == original


async def test_cells_that_share_an_id_are_told_apart(workspace, notebook):
    notebook.write_bytes(written(["a = 1", "a = 1"]).replace(b'"c2"', b'"c1"'))
    await workspace.apply([change(notebook, (await workspace.cells(notebook))[1].id, "a")])
    assert [cell.text for cell in await workspace.cells(notebook)] == ["a = 1", "a = 2"]


@pytest.mark.parametrize(("minor", "sources", "above"), [(5, "ab", 1), (5, "ab", 0), (4, "ab", 2), (0, "", 0)])
@pytest.mark.parametrize("is_open", [False, True])
async def test_a_new_cell_comes_and_goes(workspace, notebook, minor, sources, above, is_open):
    notebook.write_bytes(original := written(sources, minor=minor))
    cells = await workspace.cells(notebook)
    workspace.editor = MemoryEditor({}, {notebook: cells}) if is_open else None
    address = new_cell_address(str(notebook), "silkline-1", cells[above - 1].id if above else "")
    assert Policy(notebook.parent).label(address) == f"analysis.ipynb, new cell below cell {above}"
    await workspace.apply([Change(source=address, before="", after="new\nlines")])
    assert [cell.text for cell in await workspace.cells(notebook)] == [*sources[:above], "new\nlines", *sources[above:]]
    nbformat.validate(json.loads(notebook.read_bytes()))
    await workspace.apply([Change(source=address, before="new\nlines", after="")])
    assert ([cell.text for cell in await workspace.cells(notebook)], notebook.read_bytes()) == ([*sources], original)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "Expecting '{'"),
        (written(["a"])[:-40], "line"),
        (written(["a"]).replace(b' "cells": [\n', b'<<<<<<< HEAD\n "cells": [\n'), "line 5"),
        (written(["a"]) + b"{}", "Extra data"),
        (written([7], as_list=False), "cell 1 has no text"),
        (b'{"worksheets": [], "nbformat": 3}', "older than version 4"),
        (b'{"cells": [1]}', "Expecting '{'"),
        (b'{"metadata": ' + b"[" * 100_000, "recursion"),
        (b"\xff\xfe{\0", "utf-8"),
    ],
    ids=range(9),
)
async def test_a_damaged_notebook_gets_a_clear_error(workspace, notebook, data, reason):
    notebook.write_bytes(data)
    with pytest.raises(BadInput, match=f"cannot be read as a notebook.*{re.escape(reason)}"):
        await workspace.apply([change(notebook, "c1", "a")])
    assert notebook.read_bytes() == data


async def test_a_huge_notebook_is_refused_unread(workspace, notebook):
    os.truncate(notebook, LARGEST_NOTEBOOK + 1)
    with pytest.raises(BadInput, match="larger than 128 MB"):
        await workspace.cells(notebook)


def test_a_cell_is_code_to_the_policy_and_its_file_is_data(tmp_path):
    policy = Policy(tmp_path, may_see_data=False)
    assert (policy.can_read("a.ipynb#cell=c1"), policy.can_read("a.ipynb")) == (True, False)
    (tmp_path / "link.ipynb").symlink_to(tmp_path / "data.csv")
    for refused in ("../a", ".private/a", "secrets/a", "link"):
        assert not policy.can_read(f"{refused}.ipynb#cell=c1")
    assert not policy.can_read("a.ipynb#cell=/../../.env")
    with pytest.raises(Refused):
        policy.require_showable(f"{tmp_path}/secrets/a.ipynb#cell=c1")
