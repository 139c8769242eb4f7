"""Tools for the project's Git repository."""

from pydantic import Field

from silkline.assist.tools.context import ToolContext
from silkline.assist.tools.files import MOST_CHARS, PAGE_CHARS
from silkline.assist.tools.tool import Arguments, Page, page_end, tool
from silkline.protocol.base import Model
from silkline.workspace.git import Repository
from silkline.workspace.pacing import by_size

STATUS_ENTRIES = 300


class Paging(Arguments):
    offset: int = Field(0, ge=0)


class ChangedFile(Model):
    path: str
    status: str  # as in `git status --short`: the index's letter, then the working tree's


class GitStatus(Page):
    branch: str
    changes: list[ChangedFile]


@tool(lambda _: "Checked Git's status")
async def git_status(context: ToolContext, given: Paging) -> GitStatus:
    """The Git branch, and the changed and untracked files."""
    branch, changes = await (await Repository.open(context.policy)).status()
    end = given.offset + STATUS_ENTRIES
    shown = [ChangedFile(path=path, status=status) for path, status in changes[given.offset : end]]
    return GitStatus(branch=branch, changes=shown, **page_end(end, len(changes)))


class Diffing(Paging):
    path: str = ""
    staged: bool = False
    max_chars: int = Field(PAGE_CHARS, ge=1, le=MOST_CHARS)


class GitDiff(Page):
    diff: str
    files_withheld: int = 0  # changed files that may hold secrets or data


@tool(lambda given: f"Read the changes to `{given.path}`" if given.path else "Read Git's diff")
async def git_diff(context: ToolContext, given: Diffing) -> GitDiff:
    """The saved changes that are not staged, or with `staged`, those that are. Untracked files are not in it."""
    diff, withheld = await (await Repository.open(context.policy)).diff(given.path, given.staged)
    diff, end = await by_size(len(diff), context.redact, diff), given.offset + given.max_chars
    return GitDiff(diff=diff[given.offset : end], files_withheld=withheld, **page_end(end, len(diff)))


class Logging(Paging):
    max_count: int = Field(10, ge=1, le=1000)
    path: str = ""


class Commit(Model):
    hash: str
    date: str
    author: str
    subject: str


class GitLog(Page):
    commits: list[Commit]


@tool(lambda given: f"Read the history of `{given.path}`" if given.path else "Read Git's log")
async def git_log(context: ToolContext, given: Logging) -> GitLog:
    """The latest commits, newest first."""
    rows = await (await Repository.open(context.policy)).log(given.path, given.offset, given.max_count + 1)
    commits = [Commit(**dict(zip(Commit.model_fields, row, strict=True))) for row in rows[: given.max_count]]
    return GitLog(commits=commits, **page_end(given.offset + given.max_count, given.offset + len(rows)))
