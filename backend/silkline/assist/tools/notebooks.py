"""A notebook as a model reads it: its cells' text under their names. Outputs are values, and are left out."""

from silkline.assist.tools.context import ToolContext
from silkline.protocol.cells import Cell, cell_address
from silkline.workspace.notebooks.naming import numbered

# Here and not in the system prompt, whose every word counts against a small model's context.
_HOW_TO_NAME = (
    "# To read or change one cell, give `{0}, cell N` as the file. "
    "To add one, give `{0}, new cell below cell N` and only the new code.\n"
)


async def read_notebook(context: ToolContext, path: str) -> tuple[str, str]:
    """Its absolute path, and all its cells as one text. Each counts as read."""
    notebook, cells = await context.cells(path)
    context.files_read |= {cell_address(notebook, cell.id): cell.text for cell in cells}
    label = context.policy.label(notebook)
    listed = [_listed(cell, numbered(label, number)) for number, cell in enumerate(cells, 1)]
    return notebook, "\n".join([_HOW_TO_NAME.format(label), *listed])


def _listed(cell: Cell, label: str) -> str:
    about = cell.kind if cell.kind != "code" else f"In [{cell.execution_count}]" if cell.execution_count else "not run"
    return f"# %% {label} ({about})\n{cell.text.rstrip()}\n"
