"""The work behind each tool that only outside agents have. Every client has its own."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from silkline.assist.tools.context import ToolContext
from silkline.assist.tools.tool import Result
from silkline.workbench.mcp.clients import Approve
from silkline.workbench.mcp.editing import Editing, Write
from silkline.workbench.mcp.running import execute_console_code, run_tests
from silkline.workbench.mcp.trying import Trying
from silkline.workbench.parts import Parts


class Actions:
    def __init__(self, parts: Parts, approve: Approve, write: Write) -> None:
        editing = Editing(parts, approve, write)
        self.trying = Trying(parts, approve)
        self.by_name: dict[str, Callable[[ToolContext, Any], Awaitable[Result]]] = {
            "preview_file_edit": editing.preview,
            "apply_file_edit": editing.apply,
            "propose_edits": editing.propose,
            "execute_console_code": partial(execute_console_code, parts, approve),
            "run_tests": partial(run_tests, parts, approve),
            "verify_fix": self.trying.verify_fix,
            "run_function": self.trying.run_function,
            "answer_value": self.trying.answer_value,
            "find_edge_cases": self.trying.find_edge_cases,
        }

    async def close(self) -> None:
        await self.trying.close()
