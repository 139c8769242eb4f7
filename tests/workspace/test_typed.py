from hypothesis import given, settings
from hypothesis import strategies as st
from IPython.core.inputtransformer2 import TransformerManager

from silkline.protocol.evidence import Evidence, Frame, Raised, Source
from silkline.workspace.notebooks.typed import as_typed, keep_line_numbers

ROWS = ["", "  ", "a = 1", "%pprint", "!ls \\\n  -l", "b = !ls", "len?", "c = 1 + \\\n  2", "s = '''\n%d\n'''", "# !"]
rows = st.lists(st.sampled_from(ROWS), max_size=4)


def failed(typed):
    text = TransformerManager().transform_cell(typed)
    source = Source(name="<cell 1>", label="In [1]", text=text, typed=typed)
    frame = Frame(id=0, source=source.name, line=text[: text.index("wrong")].count("\n") + 1, function="", is_user=True)
    evidence = Evidence(error=Raised(type="", message="", frames=[frame]), sources={source.name: source})
    keep_line_numbers(evidence)
    return evidence.sources[source.name], evidence.error.frames[0].line


@settings(derandomize=True, max_examples=300, deadline=None)
@given(rows, rows, st.sampled_from(["right()", "import os\nright()", "wrong()\nmore()"]))
def test_lines_are_the_cells_own_and_a_fix_changes_nothing_else(above, below, fix):
    typed = "\n".join([*above, "wrong()", *below])
    source, line = failed(typed)
    assert typed.split("\n")[line - 1] == source.text.split("\n")[line - 1] == "wrong()"
    assert as_typed(source, source.text.replace("wrong()", fix)) == typed.replace("wrong()", fix)


def test_a_fix_that_rewrites_a_magic_has_no_place_in_the_cell():
    source, _ = failed("%time wrong()")
    assert as_typed(source, source.text.replace("wrong", "right")) is None
