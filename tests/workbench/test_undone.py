from silkline.protocol import messages as m
from tests.kernels.consoles import until

TOOLS = "def weigh(masses):\n    return masses['iron']\n"


async def test_a_card_follows_the_editors_own_undo_and_redo(desk):
    file, buffers = desk.folder / "tools.py", desk.editor.buffers
    file.write_text(TOOLS)
    buffers[str(file)] = TOOLS
    card = await desk.fail("import tools\ntools.weigh({'Iron': 56})")
    await desk.panel.do(m.ApplyFix(card=card.id, fix=card.fixes[0].id))
    mended, buffers[str(file)] = buffers[str(file)], TOOLS
    await until(lambda: not desk.panel.card.fixes[0].applied)
    buffers[str(file)] = mended
    await until(lambda: desk.panel.card.fixes[0].applied)
    await desk.panel.do(m.UndoFix(card=card.id, fix=card.fixes[0].id))
    assert buffers[str(file)] == TOOLS
