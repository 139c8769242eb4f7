"""Input past each limit is refused in plain words, in a process whose memory and CPU time are capped."""

import asyncio
import json
import os
import resource
from contextlib import asynccontextmanager

import psutil
import pytest

from silkline.assist.tools.registry import find_tool
from silkline.cli.explain import _read as read_to_explain
from silkline.cli.spot import _read as read_to_spot
from silkline.protocol import chat as c
from silkline.protocol import messages as m
from silkline.protocol import spot as s
from silkline.protocol.channel import HEADER, Channel
from silkline.protocol.conversation import Message, Prompt
from silkline.protocol.errors import SilklineError
from silkline.protocol.models import ImportProfiles
from silkline.protocol.patches import Change
from silkline.runtime import capture
from silkline.runtime.profiles import profile
from silkline.runtime.sources import read_source
from silkline.server import wire
from silkline.workbench.diagnosing import read_paste
from silkline.workbench.tooling.context import make_context
from silkline.workspace import tree
from tests.faults.backend import STARTER
from tests.models.scripted import Raw, ScriptedServer
from tests.workbench.chat.chatting import open_panel
from tests.workbench.tooling.calls import call

SPARE_BYTES, CPU_SECONDS = 600 * 2**20, 30
DEEP = 200_000
CASES = {}


def refused(words):
    """The case gives the refusal as text, or raises it."""
    return lambda case: CASES.setdefault(case.__name__, (case, words))


def huge(folder, name):
    """Text at its start, and then a hole, which takes no room on the disk."""
    (folder / name).write_text("x = 1\n" * 20_000)
    os.truncate(folder / name, 4 * 2**30)
    return str(folder / name)


@asynccontextmanager
async def project(folder):
    async with open_panel(folder) as panel:
        yield panel.workbench.parts


async def command(folder, given):
    async with open_panel(folder) as panel:
        return (await panel.refusal(given)).message


async def tool(folder, name, /, **arguments):
    async with project(folder) as parts:
        await call(parts, name, **arguments)


@refused("longer than 16,000,000 characters")
async def long_message(folder):
    return wire.decode(json.dumps({"id": 1, "command": {"text": "x" * 16_000_000}})).problem.message


@refused("not valid JSON")
async def nested_message(folder):
    return wire.decode("[" * DEEP + "]" * DEEP).problem.message


@refused("over 256 MB")
async def long_answer_from_python(folder):
    reader = asyncio.StreamReader()
    reader.feed_data(HEADER.pack(2**32 - 1))
    await Channel(reader, None).receive()


@refused("4,000,000 characters")
async def long_paste(folder):
    return await command(folder, m.ExplainPaste(text="x" * 4_000_001))


@refused("100,000 lines")
async def paste_of_many_lines(folder):
    return await command(folder, m.ExplainPaste(text="x\n" * 100_001))


@refused("4,000,000 characters")
async def huge_file_to_explain(folder):
    read_paste(read_to_explain(huge(folder, "log.txt")), folder)


@refused("500,000 characters")
async def long_question(folder):
    return await command(folder, c.AskChat(question="x" * 500_001))


@refused("50 words")
async def long_search_of_chats(folder):
    return await command(folder, c.SearchHistory(words="word " * 500_000))


@refused("more than 200 profiles")
async def many_profiles(folder):
    one = {"id": "a", "label": "A", "url": "http://127.0.0.1:1/v1", "model": "m"}
    return await command(folder, ImportProfiles(text=json.dumps({"profiles": [one] * 201})))


@refused("longer than 64 MB")
async def long_reply_from_a_model(folder):
    with ScriptedServer() as server:
        server.say(Raw("x" * 65_000_000, status=500))
        await server.model().chat(Prompt(messages=[Message(role="user", content="Hello")]), print)


@refused("larger than 32 MB")
async def huge_file_to_read(folder):
    await tool(folder, "read_project_file", path=huge(folder, "data.py"))


@refused("larger than 128 MB")
async def huge_notebook(folder):
    await tool(folder, "read_project_file", path=huge(folder, "analysis.ipynb"))


@refused("analysis.ipynb")
async def nested_notebook(folder):
    (folder / "analysis.ipynb").write_text(f'{{"cells": {"[" * DEEP}{"]" * DEEP}}}')
    await tool(folder, "read_project_file", path="analysis.ipynb")


@refused("larger than 128 MB")
async def huge_file_to_edit(folder):
    async with project(folder) as parts:
        await parts.workspace.apply([Change(source=huge(folder, "data.py"), before="x = 1\n", after="x = 2\n")])


@refused("larger than 20 MB")
async def huge_file_for_the_spot_command(folder):
    read_to_spot(huge(folder, "data.py"))


@refused("larger than")
async def huge_file_for_a_spot_run(folder):
    return await command(folder, s.RunFunction(path=huge(folder, "data.py"), qualname="f"))


@refused("sums.py")
async def nested_code_for_a_spot_run(folder):
    (folder / "sums.py").write_text(f"def f():\n    return {'-' * DEEP}1\n")
    return await command(folder, s.RunFunction(path="sums.py", qualname="f"))


@refused("over 50 files")
async def many_files(folder):
    tree.MOST_ENTRIES = 50
    for number in range(51):
        (folder / f"{number}.py").touch()
    await tool(folder, "search_project", pattern="x")


@refused("takes too long")
async def pattern_that_backtracks(folder):
    (folder / "letters.py").write_text("a" * 100 + "b")
    await tool(folder, "search_project", pattern="(a|aa)+$")


@refused("takes too long")
async def pattern_of_many_repeats(folder):
    await tool(folder, "search_project", pattern="((a{1000}){1000}){1000}")


@refused("too many stars")
async def glob_of_many_stars(folder):
    await tool(folder, "list_project_files", glob="*a" * 50)


@refused("1,000,000 characters")
async def long_arguments_for_a_tool(folder):
    async with project(folder) as parts:
        await find_tool("search_project").run(make_context(parts, None, True), json.dumps({"pattern": "x" * 10**6}))


@refused("not valid JSON")
async def nested_arguments_for_a_tool(folder):
    async with project(folder) as parts:
        await find_tool("search_project").run(make_context(parts, None, True), "[" * DEEP + "]" * DEEP)


@refused("no text")
async def huge_source_of_a_frame(folder):
    return read_source(huge(folder, "data.py")) or "no text"


@refused("too large")
async def huge_value_to_copy(folder):
    import numpy as np

    values = {"grid": np.broadcast_to(0.0, (2**20, 2**20))}
    return str(capture.save(values, ["grid"], str(folder / "values")))


@refused("…")
async def nested_value_to_describe(folder):
    value = []
    for _ in range(DEEP):
        value = [value, value]
    return profile(value)["summary"]


def _capped(name, folder, variables, answer):
    os.environ.update(variables, OPENBLAS_NUM_THREADS="1")
    resource.setrlimit(resource.RLIMIT_DATA, (psutil.Process().memory_info().data + SPARE_BYTES,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS,) * 2)
    try:
        answer.send(asyncio.run(CASES[name][0](folder)))
    except SilklineError as refusal:
        answer.send(refusal.problem.message)


@pytest.mark.parametrize("name", CASES)
def test_input_past_a_limit_is_refused(name, tmp_path):
    ours, theirs = STARTER.Pipe()
    child = STARTER.Process(target=_capped, args=(name, tmp_path.resolve(), dict(os.environ), theirs))
    child.start()
    child.join()
    assert child.exitcode == 0
    refusal = ours.recv()
    assert CASES[name][1] in refusal
    assert "fault of its own" not in refusal
