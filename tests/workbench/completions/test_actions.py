from silkline.protocol import completions as c
from silkline.protocol.host import CurrentFile, EditorView
from silkline.protocol.messages import ApplyFix, CheckFixes, Dismiss
from silkline.protocol.review import ReviewChanged
from tests.kernels.consoles import until

MEAN = "def mean(values):\n    return sum(values) / len(values)\n"
TEXT = f'password = "hunter2x9"\n\n\n{MEAN}\n\nprint(mean([1]))\n'


def look_at(typist, start, end=None, name="stats.py"):
    path = typist.folder / name
    path.write_text(TEXT)
    typist.editor.buffers = {str(path): TEXT}
    current = CurrentFile(path=str(path), text=TEXT, cursor=start, selection_start=start, selection_end=end or start)
    typist.editor.view = EditorView(current=current)


async def test_a_docstring_is_for_the_function_at_the_cursor_and_arrives_as_a_diff(typist, server, silkline_home):
    server.install(silkline_home)
    server.say("```python\n" + MEAN.replace(":\n", ':\n    """The average."""\n') + "```")
    look_at(typist, TEXT.index("sum"))
    await typist.panel.do(c.ActOnCode(action="add_docstring"))
    await until(lambda: typist.last(ReviewChanged))
    assert server.prompts[0]["messages"][-1]["content"].endswith(f"from stats.py:\n\n```python\n{MEAN}```")
    assert "The average." in typist.last(ReviewChanged).review.model_dump_json()
    assert list(typist.editor.buffers.values()) == [TEXT]


async def test_ask_starts_a_question_without_secrets_even_for_a_panel_that_loads_later(typist, server, silkline_home):
    server.install(silkline_home)
    look_at(typist, TEXT.index("hunter"), TEXT.index("x9"))
    await typist.panel.do(c.ActOnCode(action="ask_about_code"))
    late = []
    typist.workbench.connect(late.append)
    [turn] = [one for one in late if isinstance(one, c.TurnPanel)]
    assert 'password = "<hidden:' in turn.draft
    assert "hunter" not in turn.draft
    assert server.prompts == []
    look_at(typist, 0, name=".env")
    assert (await typist.panel.send(c.ActOnCode(action="explain_code"))).problem.code == "refused"


async def test_lines_run_from_a_selection_are_marked_once_and_until_the_card_goes(desk):
    told, code = [], "sizes = {'a': 1}\nsize = sizes.get('b')\nprint(size + 1)"
    desk.workbench.parts.host.tell = told.append
    desk.editor.buffers = {str(desk.folder / "main.py"): f"import os\n\n{code}\n"}
    card = await desk.fail(code)
    await until(lambda: told)
    assert [(one.kind, one.line) for one in told[0].marks] == [("failing", 5), ("origin", 4)]
    assert all(card.diagnosis.headline in one.tip for one in told[0].marks)
    await desk.panel.send(CheckFixes(card=card.id))
    await desk.panel.do(Dismiss(cards=[card.id]))
    await until(lambda: len(told) > 1)
    assert [one.marks for one in told[1:]] == [[]]


async def test_marks_go_when_a_fix_is_applied(desk):
    told, code = [], "sizes = {'mass': 1}\nprint(sizes['Mass'])"
    desk.workbench.parts.host.tell = told.append
    (desk.folder / "main.py").write_text(f"{code}\n")
    desk.editor.buffers = {str(desk.folder / "main.py"): f"{code}\n"}
    card = await desk.fail(code)
    await until(lambda: told and desk.panel.card.fixes[0].can_apply)
    await desk.panel.do(ApplyFix(card=card.id, fix=card.fixes[0].id))
    await until(lambda: len(told) > 1)
    assert [bool(one.marks) for one in told] == [True, False]
