"""The folder that a model may read just now."""

from pathlib import Path
from typing import Literal

from silkline.protocol.tools import FileAccess
from silkline.workbench.host import Host
from silkline.workbench.parts import Parts
from silkline.workspace.policy import Policy

Scope = Literal["project", "folder", "none"]
_OPEN_FILE_ONLY = "sees only the open file and the code that failed."


def file_access(parts: Parts) -> FileAccess:
    enabled, (scope, root) = parts.settings.current.tools.file_access, readable_folder(parts)
    sentences = {
        "project": f"The model can read files in {root}.",
        "folder": f"No project is open, so the model can read files in the open file's folder, {root}.",
        "none": f"No project is open, so the model {_OPEN_FILE_ONLY}",
    }
    sentence = sentences[scope] if enabled else f"File access is off. The model {_OPEN_FILE_ONLY}"
    return FileAccess(enabled=enabled, scope=scope, root=str(root) if root else None, sentence=sentence)


def readable_folder(parts: Parts) -> tuple[Scope, Path | None]:
    # An editor that has gone still counts, or access would widen to its working folder.
    editor = parts.workspace.editor
    state = editor.state if isinstance(editor, Host) else None
    if state is None or state.has_project:
        return "project", parts.project
    if state.current_file and _is_in_open_folder(Path(state.current_file), parts.home):
        return "folder", Path(state.current_file).parent
    return "none", None


def _is_in_open_folder(file: Path, home: Path) -> bool:
    """Spyder starts on a file in its own settings folder, and a jump can open one in an environment."""
    return file.is_absolute() and Policy(None, private=(home,)).reaches(file.parent)
