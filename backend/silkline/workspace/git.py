"""Reads a project's Git repository, without running any command that the repository configures."""

import codecs
import os
import re
import stat
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from silkline.protocol.errors import Refused, SilklineError
from silkline.workspace.git_program import WITHOUT_GIT, Git
from silkline.workspace.pacing import LOOKUP, by_size
from silkline.workspace.policy import Policy
from silkline.workspace.tree import read_data

_MOST_KEPT = 8
_NO_SUBMODULES = "--ignore-submodules=all"  # each has a configuration of its own
_SECTION = re.compile(rb"^(?=diff --|\* Unmerged path )", re.MULTILINE)
_HEADER = re.compile(rb'diff --git ("?)a/(.+)\1 \1b/\2\1\n|diff --cc ("?)(.+?)\3\n')


@dataclass(frozen=True)
class _Vetted:
    """What must be known of a repository before Git may look at its files."""

    git: Git
    prefix: str  # the project's folder within the repository
    settings: tuple[str, ...]
    grounds: list[object] | None  # all that the above follows from, where that is known


_vetted: dict[Path, _Vetted] = {}


@dataclass(frozen=True)
class Repository:
    policy: Policy
    vetted: _Vetted

    @classmethod
    async def open(cls, policy: Policy) -> "Repository":
        root = policy.require_root()
        known = _vetted.get(root)
        if not (known and known.grounds and known.grounds == _grounds(root, known.git)):
            if len(_vetted) >= _MOST_KEPT:
                _vetted.clear()
            known = _vetted[root] = await _vet(root)
        return cls(policy, known)

    async def status(self) -> tuple[str, list[tuple[str, str]]]:
        """The branch, and each changed path with Git's two letters for its state."""
        options = ("--porcelain", "-z", "--branch", "--no-renames", "--untracked-files=normal", _NO_SUBMODULES)
        branch, *entries = os.fsdecode(await self._run("status", *options, "--", ".")).split("\0")[:-1]
        changes = [(entry[3:].removeprefix(self.vetted.prefix) or "./", entry[:2]) for entry in entries]
        return branch.removeprefix("## "), await by_size(len(changes) * LOOKUP, self._listed, changes)

    async def diff(self, path: str, staged: bool) -> tuple[str, int]:
        """The diff, and how many files the policy keeps out of it."""
        options = ["--no-ext-diff", "--no-textconv", "--no-color", "--no-renames", "--relative", _NO_SUBMODULES]
        options += ["--src-prefix=a/", "--dst-prefix=b/", *["--cached"] * staged]
        diff = await self._run("diff", *options, "--", self._target(path))
        return await by_size(len(diff) + diff.count(b"diff --") * LOOKUP, self._shown, diff)

    async def log(self, path: str, skip: int, count: int) -> list[list[str]]:
        """Each commit's hash, date, author and subject, newest first."""
        options = ("-z", "--format=%h%n%aI%n%an%n%s", f"--skip={skip}", f"--max-count={count}", "--ignore-missing")
        within = [self._target(path)] if path or self.vetted.prefix else []
        output = await self._run("log", *options, "HEAD", "--", *within)
        return [entry.split("\n", 3) for entry in output.decode(errors="replace").split("\0")[:-1]]

    async def _run(self, *arguments: str) -> bytes:
        return await self.vetted.git.run(self.policy.require_root(), self.vetted.settings, *arguments)

    def _target(self, path: str) -> str:
        if not path:
            return "."
        real = self.policy.locate(path)
        return self.policy.label(self.policy.locate(path, folder=True) if os.path.isdir(real) else real)

    def _listed(self, changes: list[tuple[str, str]]) -> list[tuple[str, str]]:
        listed = []
        for path, state in changes:
            with suppress(Refused):
                self.policy.locate(path, folder=path.endswith("/"))
                listed.append((path, state))
        return listed

    def _shown(self, diff: bytes) -> tuple[str, int]:
        sections = [section for section in _SECTION.split(diff) if section]
        kept = [section for section in sections if (name := _name_in(section)) and self.policy.can_read(name)]
        return b"".join(kept).decode(errors="replace").replace("\r\n", "\n"), len(sections) - len(kept)


def _name_in(section: bytes) -> str | None:
    header = _HEADER.match(section)
    if header is None:
        return None
    name = header[2] or header[4]
    return os.fsdecode(codecs.decode(name, "unicode_escape").encode("latin-1") if header[1] or header[3] else name)


async def _vet(root: Path) -> _Vetted:
    git = Git()
    grounds = _grounds(root, git)  # taken first, so that a change meanwhile is noticed next time
    top = Path(os.fsdecode(await git.run(root, (), "rev-parse", "--show-toplevel")).removesuffix("\n")).resolve()
    if not root.is_relative_to(top):
        raise Refused("This repository keeps its files outside the project.", WITHOUT_GIT)
    listed = os.fsdecode(await git.run(root, (), "config", "--list", "--name-only", "--show-origin", "-z")).split("\0")
    origins, keys = {root / one.removeprefix("file:") for one in listed[::2] if one.startswith("file:")}, listed[1::2]
    filters = {key.rpartition(".")[0] for key in keys if key.startswith("filter.") and key.count(".") > 1}
    if any("=" in name for name in filters):  # `-c` cannot name such a filter
        raise Refused("This repository has a filter that cannot be turned off, so Git is not run in it.", WITHOUT_GIT)
    off = (f"{name}.{part}" for name in filters for part in ("clean=", "smudge=", "process=", "required=false"))
    is_plain = top == root and not any(key.startswith("include") for key in keys)
    is_plain = is_plain and origins <= set(map(Path, _deciding_files(root, git)))
    prefix = "".join(f"{part}/" for part in root.relative_to(top).parts)
    return _Vetted(git, prefix, tuple(off), grounds if is_plain else None)


def _deciding_files(root: Path, git: Git) -> list[str]:
    """Those that can configure a plain repository, whether they exist or not."""
    home, installed = os.environ.get("HOME") or os.path.expanduser("~"), os.path.dirname(os.path.dirname(git.program))
    own = (f"{root}/.git/{name}" for name in ("HEAD", "config", "config.worktree", "commondir"))
    users = [f"{home}/.gitconfig", f"{os.environ.get('XDG_CONFIG_HOME') or home + '/.config'}/git/config"]
    return [*own, *users, "/etc/gitconfig", f"{installed}/etc/gitconfig"]


def _grounds(root: Path, git: Git) -> list[object] | None:
    """Contents are compared, since a file's time can stay the same through a change."""
    try:
        folder = os.lstat(f"{root}/.git")
        files = [(path, read_data(path)) for path in _deciding_files(root, git) if os.access(path, os.F_OK)]
    except (OSError, SilklineError):
        return None
    return [folder.st_ino, folder.st_ctime_ns, *files] if stat.S_ISDIR(folder.st_mode) else None
