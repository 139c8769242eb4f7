"""The host's side of the protocol, in a real Lab, with the test in the backend's place."""

import hashlib
import json
from itertools import count

import pytest
from playwright.sync_api import expect
from pydantic import TypeAdapter

from silkline.protocol import host as h
from silkline.protocol.cells import cell_address
from tests.e2e.lab.lab import Lab, notebook_text
from tests.server.jupyter import wait_until


class Backend:
    def __init__(self):
        self.heard = []
        self._numbers = count()

    def take_over(self, page):
        def connect(socket):
            self._socket = socket
            socket.on_message(self._hear)

        self._page = page
        page.route_web_socket(lambda url: url.endswith("role=host"), connect)

    def _hear(self, text):
        if json.loads(text)["type"] != "request":
            self.heard.append(TypeAdapter(h.HostMessage).validate_json(text))

    def tell(self, message):
        self._socket.send(message.model_dump_json())

    def hear(self, kind, condition=lambda _: True):
        def look():
            self._page.wait_for_timeout(10)  # Playwright delivers events only while it is called
            return next((one for one in reversed(self.heard) if isinstance(one, kind) and condition(one)), None)

        return wait_until(look, pause=0)

    def ask(self, kind, **fields):
        request = kind(id=next(self._numbers), **fields)
        self.tell(request)
        return self.hear(h.HostAnswer, lambda answer: answer.id == request.id)

    def edit(self, *buffers):
        """Gives the problem's code, if any."""
        problem = self.ask(h.EditBuffers, buffers=list(buffers)).problem
        return problem and problem.code


def edit_of(path, text, *edits, **fields):
    lines = [h.LineEdit(start=start, end=end, text=new) for start, end, new in edits]
    return h.BufferEdit(path=str(path), sha256=hashlib.sha256(text.encode()).hexdigest(), edits=lines, **fields)


@pytest.fixture(scope="module")
def backend():
    return Backend()


@pytest.fixture(scope="module")
def shared_lab(browser, lab_server, backend):
    page = browser.new_page()
    backend.take_over(page)
    return Lab(page, lab_server)


def test_a_file_keeps_its_bom_and_line_ends_and_an_edit_is_one_undo_step(lab, backend):
    assert lab.page.evaluate("crypto.subtle") is None
    path = lab.open_file("plot.py", "\ufeffa = '🍵'\r\nb = 2\r\nc = '🍵🍪'\r\n")
    lab.page.locator(".jp-FileEditor .cm-content").click()
    lab.page.keyboard.press("Control+End")
    lab.page.keyboard.insert_text("d = '🍵'")
    lab.page.keyboard.press("Shift+ArrowLeft")
    text = "a = '🍵'\nb = 2\nc = '🍵🍪'\nd = '🍵'"
    view = backend.ask(h.ReadView).view
    end = len(text)
    assert view.current == h.CurrentFile(
        path=str(path), text=text, cursor=end - 1, selection_start=end - 1, selection_end=end
    )
    assert view.tabs == [h.EditorTab(path=str(path), modified=True)]

    assert backend.edit(edit_of(path, text, (0, 0, "import os\n"), (2, 3, "c = '🍵🍰'\n"))) is None
    assert backend.ask(h.SaveBuffer, path=str(path)).problem is None
    assert path.read_bytes().decode() == "\ufeffimport os\r\na = '🍵'\r\nb = 2\r\nc = '🍵🍰'\r\nd = '🍵'"
    lab.page.keyboard.press("Control+z")
    assert backend.ask(h.ReadBuffers, paths=[str(path), "/not/open.py"]).buffers == {str(path): text}


def test_cells_are_edited_added_and_removed_all_together_or_not_at_all(lab, backend):
    cells = ["a = 1\r\nb = 2", "c = 3", {"source": "d = 4", "metadata": {"editable": False}}]
    path = str(lab.open_file("cells.ipynb", notebook_text(cells)))
    first, second, locked, new = (cell_address(path, name) for name in ("c0", "c1", "c2", "new"))
    assert [cell.text for cell in backend.ask(h.ReadBuffers).notebooks[path]] == ["a = 1\nb = 2", "c = 3", "d = 4"]
    before = lab.sources()
    change = edit_of(first, "a = 1\nb = 2", (1, 2, "b = 5\ne = 6"))
    addition = edit_of(new, "", (0, 0, "import os"), new_below="c0")

    assert backend.edit(change, addition, edit_of(second, "c = 0", (0, 1, "c = 9"))) == "stale"
    assert backend.edit(change, addition, edit_of(locked, "d = 4", (0, 1, "d = 9"))) == "unwritable"
    assert backend.edit(change, edit_of(new, "", (0, 0, "import os"), new_below="gone")) == "stale"
    assert lab.sources() == before

    assert backend.edit(change, addition) is None
    assert lab.sources() == ["a = 1\nb = 5\ne = 6", "import os", "c = 3", "d = 4"]
    expect(lab.cell(0).locator(".cm-line")).to_have_text(["a = 1", "b = 5", "e = 6"])
    assert backend.edit(edit_of(new, "import os", remove=True)) is None
    assert [cell["id"] for cell in lab.cells()] == ["c0", "c1", "c2"]


def test_a_closed_notebook_opens_at_a_cell_and_its_kernel_runs_code_and_is_relayed(lab, backend):
    path = lab.folder / "closed.ipynb"
    path.write_text(notebook_text(["a = 1", "b = 2\nprint(a + b)"]))
    backend.tell(h.OpenFile(path=cell_address(str(path), "c1"), line=2))
    lab.expect_cursor(2, "c1")
    lab.wait_until_idle()
    (console,) = backend.hear(
        h.HostState, lambda state: [[*one.notebooks.values()] for one in state.consoles] == [[str(path)]]
    ).consoles

    for name in ("c0", "c1"):
        assert backend.ask(h.RunCell, path=cell_address(str(path), name)).problem is None
    expect(lab.cell(1).locator(".jp-OutputArea")).to_have_text("3")
    lab.wait_until_idle()
    assert backend.ask(h.RunInConsole, console=console.id, code="print(b * 21)").problem is None
    expect(lab.cell(2).locator(".jp-OutputArea")).to_have_text("42")

    backend.tell(h.RelayKernel(console=console.id))
    header = {"msg_id": "silkline-1", "msg_type": "execute_request", "session": "s", "username": "", "version": "5.3"}
    content = {"code": "", "silent": True, "user_expressions": {"sum": "a + b"}}
    backend.tell(h.KernelMessage(console=console.id, channel="shell", header=header, content=content))
    reply = backend.hear(h.KernelMessage, lambda message: message.channel == "shell")
    assert reply.content["user_expressions"]["sum"]["data"] == {"text/plain": "3"}
    lab.run(1)
    backend.hear(h.KernelMessage, lambda message: message.content.get("text") == "3\n")
