"""HTML, Markdown and control characters in names, messages and answers stay text outside the panel too."""

import ast
import os
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from silkline.protocol import chat as c
from silkline.protocol import spot as s
from silkline.replay.test_writing.document import comment
from silkline.workbench.chat.export import inert_markdown
from tests.models.scripted import Reply
from tests.workbench.chat.chatting import open_panel
from tests.workbench.spot.viewer import Viewer

MARKUP = "<img src=x onerror=alert(1)> ![a](b.png) [red]c"
STEERING = "\x1b]0;title\x07\x1b[2J\x9b1m\r\u202e"
viewer = MarkdownIt().enable("table")


def loads_something(markdown):
    return re.search("<(img|script|b)\\b", viewer.render(markdown))


async def test_an_export_loads_nothing_and_keeps_its_code(tmp_path, server, silkline_home):
    server.install(silkline_home)
    code = f"```python\nprint({MARKUP!r})\n```"
    answer = f"**Use** `<b>`, as a < b.\n\n{MARKUP}\n\n{code}\n\n![d][e]\n\n[e]: f.png\n\n<script>"
    server.say(Reply(reasoning=MARKUP, calls=[("read_project_file", {"path": f"`{MARKUP}"})]), answer)
    async with open_panel(tmp_path) as panel:
        exported = (await panel.chat(c.ExportChat(chat=await panel.ask(MARKUP)))).export.markdown
    assert not loads_something(exported)
    assert "\n\n**Use** `<b>`, as a < b.\n" in exported and f"\n{code}\n" in exported
    assert exported.count(MARKUP) == 5


PIECES = ["<b>", "<img src=x>", "![a](b)", "![a]", "[a]: b", "<script>", "<!--", "`", "```", "~~~", "\\", "|", "-|-"]


@settings(derandomize=True, deadline=None, max_examples=int(os.environ.get("SILKLINE_FUZZ", 300)))
@given(
    st.lists(st.sampled_from([*PIECES, "\n", "\n", "\n\n", "\r", "    ", " ", "> ", "- ", "a"]), max_size=14).map(
        "".join
    )
)
def test_no_markdown_gets_past_an_export(markdown):
    assert not loads_something(inert_markdown(markdown))


def test_nothing_steers_the_terminal(tmp_path, server):
    hostile = MARKUP + STEERING
    (tmp_path / "main.py").write_text(f"def read():\n    print({hostile!r})\n    raise ValueError({hostile!r})\n")
    pasted = f'Traceback (most recent call last):\n  File "{MARKUP}.py", line 1, in f\nNameError: {hostile}\n'
    server.routes["/v1/chat/completions"] = lambda _: Reply(hostile)
    model = ["--base-url", server.base_url, "--model", "scripted"]
    for arguments in (["spot", "main.py::read"], ["explain", *model], ["ask", *model, "Why?"], ["explain", hostile]):
        command = [sys.executable, "-m", "silkline", *arguments]
        done = subprocess.run(command, cwd=tmp_path, input=pasted.encode(), capture_output=True)
        shown = (done.stdout + done.stderr).decode()
        assert MARKUP in shown and not re.search("[\x07\x1b\x9b\u202e]", shown), arguments


@pytest.mark.parametrize("message", ["unknown encoding: utf-9", "a\rimport os", "a\x0c\0\u2028b", "coding=rot13"])
def test_a_message_in_a_written_test_stays_a_comment(message):
    assert ast.parse(comment(message).encode()).body == []


async def test_values_and_names_in_written_tests_stay_text(tmp_path):
    hostile = f"{MARKUP}{STEERING}'''\"\"\"\nimport os # \\"
    name = "a'<b>.py" if os.name == "posix" else "a'b.py"
    code = f"def label(unit: str):\n    if not unit:\n        raise ValueError({hostile!r})\n"
    code += f"    return {{{hostile!r}: unit}}\n"
    (tmp_path / name).write_text(code)
    async with open_panel(tmp_path) as panel:
        spot = Viewer(panel.workbench)
        await spot.act(s.RunFunction(path=name, qualname="label"))
        cases = (await spot.act(s.FindEdgeCases())).cases
        assert {"returned", "raised"} == {one.outcome for one in cases}
        tests = (await spot.act(s.WriteTests(cases=list(range(len(cases)))))).tests
    assert tests.passed
    assert all(map(str.isprintable, spot.reviews[tests.review].files[0].diff.unified.split("\n")))


SHOW_TIP = """
import sys
from qtpy.QtGui import QTextDocumentFragment
from qtpy.QtWidgets import QApplication
application = QApplication([])
from silkline_spyder.status import as_tip
print(QTextDocumentFragment.fromHtml(as_tip(sys.argv[1])).toPlainText(), end="")
"""


def test_qt_shows_a_tooltip_as_it_was_written(tmp_path):
    text = f"</p>{MARKUP} &amp; <!-- b"
    variables = os.environ | {"QT_QPA_PLATFORM": "offscreen", "SPYDER_CONFDIR": str(tmp_path)}
    shown = subprocess.run([sys.executable, "-c", SHOW_TIP, text], env=variables, capture_output=True, text=True)
    assert shown.stdout == text, shown.stderr
