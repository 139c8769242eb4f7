import os
import subprocess
import sys
from unittest.mock import Mock

import pytest

from silkline.protocol.errors import BadInput, NotFound, Refused, Unavailable
from silkline.workbench.parts import Parts
from tests.workbench.tooling.calls import call, pages, write


def git(folder, *arguments):
    who = ["-c", "user.name=Ada", "-c", "user.email=ada@example.org"]
    subprocess.run(["git", *who, *arguments], cwd=folder, check=True, capture_output=True)


def commit(folder, files, subject="Start"):
    write(folder, files)
    git(folder, "init", "-b", "main")
    git(folder, "add", "-f", ".")
    git(folder, "commit", "-m", subject)


async def test_status_diff_and_log(parts, project):
    names = ["a.py", "my file.py", 'odd "é"\t.py']
    commit(project, dict.fromkeys([*names, "touched.py"], "x = 1\n"))
    commit(project, {"b.py": "y = 1\n"}, "Add b")
    write(project, dict.fromkeys([*names, "b.py", "new.py"], "x = 2\n"))
    os.utime(project / "touched.py", (1, 1))
    git(project, "add", "b.py")
    index = (project / ".git/index").read_bytes()

    status = await call(parts, "git_status")
    assert status.branch == "main"
    assert {one.path: one.status for one in status.changes} == dict.fromkeys(names, " M") | {
        "b.py": "M ",
        "new.py": "??",
    }
    whole = await call(parts, "git_diff")
    assert (whole.diff.count("-x = 1\n+x = 2\n"), whole.diff.count("diff --git"), whole.files_withheld) == (3, 3, 0)
    assert "".join(page.diff for page in await pages(parts, "git_diff", max_chars=200)) == whole.diff
    assert "-y = 1" in (await call(parts, "git_diff", staged=True)).diff
    assert (await call(parts, "git_diff", path="a.py")).diff.count("diff --git") == 1
    assert [page.commits[0].subject for page in await pages(parts, "git_log", max_count=1)] == ["Add b", "Start"]
    assert [one.subject for one in (await call(parts, "git_log", path="a.py")).commits] == ["Start"]
    assert (project / ".git/index").read_bytes() == index


async def test_secrets_data_and_the_rest_of_the_repository_stay_out(silkline_home, project):
    names = ["sub/.env", "sub/people.csv", "sub/a.py", "other.py"]
    commit(project, dict.fromkeys(names, "old\n"))
    write(project, {name: f"new in {name}\n" for name in names} | {"sub/a.py": "api_key = 'abc123'\n"})
    parts = Parts.assemble(silkline_home, project / "sub", sys.executable)
    found = await call(parts, "git_diff", values=False)
    assert "+api_key = '<hidden:" in found.diff
    assert "new in" not in found.diff
    assert found.files_withheld == 2
    assert [one.path for one in (await call(parts, "git_status")).changes] == ["a.py", "people.csv"]
    for path in (".env", "../other.py"):
        with pytest.raises(Refused):
            await call(parts, "git_diff", path=path)
    assert (await call(parts, "git_diff", path=":(top)other.py")).diff == ""


async def test_no_command_of_the_repository_runs(parts, project, tmp_path):
    commit(project, {"a.py": "x = 1\n", "b.py": "x = 1\n", ".gitattributes": "a.py filter=a.b diff=d\nb.py filter=c\n"})
    program = tmp_path / "program"
    program.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    program.chmod(0o755)
    keys = "core.fsmonitor core.pager diff.external diff.d.command diff.d.textconv filter.a.b.clean filter.c.process"
    for key in keys.split():
        git(project, "config", key, str(program))
    git(project, "config", "filter.a.b.required", "true")
    (project / ".git/hooks/post-index-change").symlink_to(program)
    write(project, {"a.py": "x = 2\n", "b.py": "x = 2\n"})

    assert len((await call(parts, "git_status")).changes) == 2
    assert (await call(parts, "git_diff")).diff.count("+x = 2") == 2
    assert len((await call(parts, "git_log")).commits) == 1
    assert not (tmp_path / "ran").exists()
    subprocess.run(["git", "status"], cwd=project, capture_output=True)
    assert (tmp_path / "ran").exists()


@pytest.mark.parametrize("place", [".git/config", ".git/more", "../home/.gitconfig", "../home/git/config"])
async def test_a_filter_that_is_set_up_after_the_first_call_does_not_run_either(parts, project, monkeypatch, place):
    for name in ("HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(project.parent / "home"))
    (project.parent / "home/git").mkdir(parents=True, exist_ok=True)
    commit(project, {"a.py": "x = 1\n", ".gitattributes": "a.py filter=late\n", ".git/more": ""})
    if place == ".git/more":
        git(project, "config", "include.path", "more")
    assert (await call(parts, "git_diff")).diff == ""
    with open(project / place, "a") as file:
        file.write('[filter "late"]\nclean = touch ran\n')
    write(project, {"a.py": "x = 2\n"})
    assert "+x = 2" in (await call(parts, "git_diff")).diff
    assert not (project / "ran").exists()
    git(project, "diff")
    assert (project / "ran").exists()


async def test_a_later_call_starts_git_once_and_sees_a_new_change(parts, project, monkeypatch):
    for name in ("HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(project.parent))
    commit(project, {"a.py": "x = 1\n"})
    assert (await call(parts, "git_status")).changes == []
    write(project, {"b.py": ""})
    monkeypatch.setattr(subprocess, "Popen", started := Mock(wraps=subprocess.Popen))
    assert [one.path for one in (await call(parts, "git_status")).changes] == ["b.py"]
    assert started.call_count == 1


async def test_a_repository_that_moves_its_files_away_is_noticed_at_once(parts, project):
    commit(project, {"a.py": "x = 1\n"})
    await call(parts, "git_log")
    (project.parent / "elsewhere").mkdir()
    git(project, "config", "core.worktree", str(project.parent / "elsewhere"))
    with pytest.raises(Refused, match="outside the project"):
        await call(parts, "git_log")


async def test_git_is_ended_when_it_says_too_much_or_never_answers(parts, project, monkeypatch):
    commit(project, {"a.py": "x = 1\n"})
    write(project, {"a.py": "x = 2\n" * 50_000})
    monkeypatch.setattr("silkline.workspace.git_program.MOST_BYTES", 10_000)
    with pytest.raises(BadInput, match="larger than"):
        await call(parts, "git_diff")
    (project / ".git/index").unlink()
    os.mkfifo(project / ".git/index")
    monkeypatch.setattr("silkline.workspace.git_program.SECONDS", 0.2)
    with pytest.raises(Unavailable, match="did not answer"):
        await call(parts, "git_status")


async def test_with_no_repository_and_with_no_commit(parts, project):
    with pytest.raises(NotFound, match="not in a Git repository"):
        await call(parts, "git_status")
    git(project, "init")
    assert (await call(parts, "git_log")).commits == []
    assert (await call(parts, "git_diff", staged=True)).diff == ""
