"""A change to several files and notebook cells, some of them open, and the two states that they may be in."""

from pathlib import Path
from random import Random

from silkline.protocol import review as r
from silkline.protocol.cells import Cell
from tests.assist.test_edits import block
from tests.models.scripted import Reply
from tests.workspace.test_notebooks import written

CELLS = ["%matplotlib inline\nfirst = 1", "second = 1", "third = 1"]
NEW_CELLS = ["%matplotlib inline\nfirst = 22", "second = 1", "third = 333"]


class Change:
    chat: str
    exchange: str

    def __init__(self, folder: Path, window, random: Random, has_buffer: bool | None) -> None:
        self.folder, self.window = folder, window
        self.after, self.blocks, self.modules = {}, [], []
        folder.mkdir()
        has_buffer = random.random() < 0.5 if has_buffer is None else has_buffer
        open_one = random.choice(["module", "notebook", "both"]) if has_buffer else ""
        for number in range(random.randint(2, 4)):
            self._add_module(number, random, is_open=number == 0 and open_one in ("module", "both"))
        self._add_notebook(is_open=open_one in ("notebook", "both"))
        self.before = self.found()
        self.after = self.before | self.after

    def script(self) -> list[Reply | str]:
        paths = [*self.modules, self.folder / "analysis.ipynb"]
        return [Reply(calls=[("read_project_file", {"path": self._label(one)}) for one in paths]), "".join(self.blocks)]

    def review(self, panel) -> r.Review:
        return panel.reviews[next(one for one in panel.tabs[self.chat].exchanges if one.id == self.exchange).review]

    def applying(self, panel) -> r.ApplyReview:
        review = self.review(panel)
        return r.ApplyReview(review=review.id, paths=[file.path for file in review.files])

    def found(self) -> dict:
        """Every file, and what the editor holds of them."""
        found = {str(path): path.read_bytes() for path in self.folder.iterdir()}
        cells = {path: [cell.text for cell in cells] for path, cells in self.window.notebooks.items()}
        opened = (self.window.buffers | cells).items()
        return found | {f"open {path}": text for path, text in opened if Path(path).parent == self.folder}

    @property
    def state(self) -> str:
        found = self.found()
        return "before" if found == self.before else "after" if found == self.after else "torn"

    def is_shown_truly(self, panel) -> bool:
        return {file.applied for file in self.review(panel).files} == {self.state == "after"}

    def _add_module(self, number: int, random: Random, is_open: bool) -> None:
        path, line_end = self.folder / f"module{number}.py", random.choice(["\n", "\r\n"])
        old, new = (f"rate = '{letter * random.choice([1, 50, 900])}'" for letter in "ab")
        new += "".join(f"\nextra{line} = {line}" for line in range(400 * (number == 1)))  # it needs another disk block
        text = f"{old}\n" + "".join(f"value{line} = 'é'\n" for line in range(random.randint(1, 150)))
        path.write_text(text, encoding="utf-8", newline=line_end)
        if is_open:
            self.window.buffers[str(path)] = unsaved = f"{text}# unsaved\n"
            self.after[f"open {path}"] = unsaved.replace(old, new)
        else:
            self.after[str(path)] = text.replace(old, new).replace("\n", line_end).encode()
        self.modules.append(path)
        self.blocks.append(block(old, new, self._label(path)))

    def _add_notebook(self, is_open: bool) -> None:
        path = self.folder / "analysis.ipynb"
        path.write_bytes(written(CELLS))
        if is_open:
            self.window.notebooks[str(path)] = [Cell(id=f"c{n}", text=text) for n, text in enumerate(CELLS, 1)]
        self.after |= {f"open {path}": NEW_CELLS} if is_open else {str(path): written(NEW_CELLS)}
        label = self._label(path)
        self.blocks += [block("first = 1", "first = 22", f"{label}, cell 1")]
        self.blocks += [block("third = 1", "third = 333", f"{label}, cell 3")]

    def _label(self, path: Path) -> str:
        return str(path.relative_to(self.folder.parent))
