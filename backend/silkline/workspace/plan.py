"""Every check that an edit must pass, made before anything is written."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from silkline.protocol.cells import Cell, is_cell, split_address
from silkline.protocol.errors import BadInput, Unwritable
from silkline.protocol.patches import Change
from silkline.workspace import disk
from silkline.workspace.disk import Rewrite
from silkline.workspace.encoding import decode, require_encodable, splice
from silkline.workspace.notebooks.planning import as_open, rewrite_notebook


@dataclass(frozen=True)
class Applied:
    """What `Workspace.undo` needs. A change is either in `buffers` or in `files`."""

    changes: list[Change]
    buffers: list[Change] = field(default_factory=list)  # under the names that the editor knows
    files: dict[str, Rewrite] = field(default_factory=dict)  # by the change's source; a notebook's cells share one

    @property
    def rewrites(self) -> list[Rewrite]:
        return list({rewrite.path: rewrite for rewrite in self.files.values()}.values())


def plan_edit(
    changes: list[Change],
    open_texts: Mapping[str, str],
    open_notebooks: Mapping[str, list[Cell]],
    undone: Applied | None,
) -> Applied:
    """With `undone`, the changes reverse that edit, and its files get their exact bytes back."""
    by_file: dict[tuple[int, int] | str, list[Change]] = {}
    for change in changes:
        if re.search("[\r\ud800-\udfff]", change.after) and not undone:
            shown = disk.shown_name(change.source)
            raise BadInput(f"The new text for {shown} holds a carriage return or a broken character.")
        by_file.setdefault(disk.identity(split_address(change.source)[0]), []).append(change)
    # A link and its target are one file, whichever of them is open.
    text_names, notebook_names = ({disk.identity(name): name for name in one} for one in (open_texts, open_notebooks))
    plan = Applied(changes)
    for file, (change, *others) in by_file.items():
        path, group = split_address(change.source)[0], [change, *others]
        if others and not all(is_cell(one.source) for one in group):
            raise BadInput("This edit changes the same file twice.")
        disk.require_writable(path)
        name = path if path in open_texts else text_names.get(file)
        notebook = path if path in open_notebooks else notebook_names.get(file)
        earlier = [undone.files.get(one.source) for one in group] if undone else [None]
        if notebook and is_cell(change.source):
            plan.buffers.extend(as_open(group, notebook, open_notebooks[notebook]))
        elif notebook or (name and is_cell(change.source)):
            how = "as a notebook, so only its cells can be edited" if notebook else "as plain text"
            raise Unwritable(f"{path} is open {how}.", "Close it in the editor, and try again.")
        elif is_cell(change.source):
            rewrite = rewrite_notebook(path, group, earlier[0] if len(set(earlier)) == 1 else None)
            plan.files.update({one.source: rewrite for one in group})
        elif name is None:
            plan.files[path] = _rewrite(change, earlier[0])
        elif open_texts[name] != change.before:
            raise disk.changed_since(path)
        else:
            if not undone:
                require_encodable(change)
            plan.buffers.append(change.model_copy(update={"source": name}))
    return plan


def _rewrite(change: Change, undone: Rewrite | None) -> Rewrite:
    path = change.source
    if not os.path.isabs(path):
        raise BadInput(f"{path} is not a file, so it cannot be edited.", "Copy the fix instead.")
    data = disk.read_bytes(path)
    unchanged = data == undone.after if undone else decode(data, path) == change.before
    if not unchanged:
        raise disk.changed_since(path)
    return Rewrite(os.path.realpath(path), data, undone.before if undone else splice(data, change))
