"""Drafts, and what the copies and the retries must not bring back. The faults themselves are in tests/faults."""

import sqlite3
from contextlib import closing

import pytest
from pydantic import ValidationError

from silkline.protocol import chat as c
from silkline.store import chats_database
from tests.kernels.consoles import until
from tests.workbench.chat.chatting import ChatPanel, open_panel

TYPED = c.Draft(text="Why is @rates empty", picked=[c.Attached(kind="variable", name="rates")])


async def test_drafts_outlive_the_panel_and_the_backend_and_those_with_no_chat_get_a_tab(server, tmp_path):
    server.say("Yes.")
    async with open_panel(tmp_path) as panel:
        chat = await panel.ask("Why?")
        empty, closed, sent = [(await panel.chat(c.NewChat())).chat for _ in range(3)]
        for box in chat, empty, closed, sent, "a card":
            await panel.do(c.KeepDraft(box=box, draft=TYPED))
        await panel.do(c.CloseChat(chat=closed))
        await panel.do(c.KeepDraft(box=sent, draft=c.Draft()))
        kept = dict.fromkeys([chat, empty, "a card"], TYPED)
        assert ChatPanel(panel.workbench).drafts == kept
    async with open_panel(tmp_path) as panel:
        await until(lambda: panel.drafts)
        assert (panel.drafts, set(panel.tabs)) == (kept, set(kept))
    (tmp_path / "other").mkdir()
    async with open_panel(tmp_path / "other") as panel:
        await until(lambda: panel.drafts)
        assert (list(panel.drafts), panel.tabs) == ([chat], {})


async def test_the_copies_follow_edits_and_keep_nothing_that_was_deleted(panel, server, silkline_home):
    server.say("One.", "Private.", "Private.")
    chat = await panel.ask("First")
    await panel.ask("Second", chat)
    gone = await panel.ask("Third")
    await panel.do(c.KeepDraft(box=gone, draft=c.Draft(text="Private")))
    await panel.do(c.DeleteExchange(chat=chat, exchange=panel.last(chat).id))
    await panel.do(c.DeleteChats(chats=[gone]))
    await panel.do(c.EditChats(chats=[chat], pinned=True))
    assert not [path for path in silkline_home.rglob("*") if path.is_file() and b"Private" in path.read_bytes()]

    (silkline_home / "chats.sqlite").write_bytes(b"not a database" * 99)
    (row,) = (await panel.search(words="one")).rows
    assert (row.info.id, row.info.pinned, row.exchanges) == (chat, True, 1)
    assert "1 of 1" in panel.activity[-1].text


async def test_what_could_not_be_saved_is_saved_later_unless_it_was_deleted(panel, server, silkline_home, monkeypatch):
    monkeypatch.setattr(chats_database, "LOCK_SECONDS", 0)
    server.say("Kept.", "Dropped.")
    with closing(sqlite3.connect(silkline_home / "chats.sqlite", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        kept, dropped = await panel.ask("First"), await panel.ask("Second")
    await panel.do(c.DeleteChats(chats=[dropped]))
    await until(lambda: "saved again" in panel.activity[-1].text)
    assert [(row.info.id, row.excerpt) for row in (await panel.search()).rows] == [(kept, "First Kept.")]


async def test_a_write_that_is_itself_faulty_does_not_pass_for_damage(panel, server, silkline_home):
    server.say("Yes.")
    await panel.ask("Why?")
    with pytest.raises(ValidationError):
        chats_database.Database(silkline_home, print).transact(lambda db: c.ChatInfo.model_validate({}))
    assert not list(silkline_home.glob("chats.damaged-*"))


@pytest.mark.parametrize("is_whole_chat", [True, False])
async def test_the_search_index_keeps_no_word_of_what_was_deleted(panel, server, silkline_home, is_whole_chat):
    server.say("Fine.", "It is xylophonist.")
    await panel.ask("First")
    chat = await panel.ask("Second")
    await panel.do(
        c.DeleteChats(chats=[chat]) if is_whole_chat else c.DeleteExchange(chat=chat, exchange=panel.last(chat).id)
    )
    assert (await panel.search(words="fine")).total == 1
    assert b"lophonist" not in (silkline_home / "chats.sqlite").read_bytes()


@pytest.mark.parametrize("is_whole_chat", [True, False])
async def test_a_copy_goes_too_where_the_database_never_took_the_chat(panel, server, silkline_home, is_whole_chat):
    await panel.search()
    before = (silkline_home / "chats.sqlite").read_bytes()
    server.say("Private.")
    chat = await panel.ask("First")
    await panel.search()
    (silkline_home / "chats.sqlite").write_bytes(before)  # as when the copy is written and the commit fails
    await panel.do(
        c.DeleteChats(chats=[chat]) if is_whole_chat else c.DeleteExchange(chat=chat, exchange=panel.last(chat).id)
    )
    await panel.search()
    assert not [path for path in (silkline_home / "chats").iterdir() if b"Private" in path.read_bytes()]


async def test_an_excerpt_is_plain_text(panel, server):
    server.say("## Cause\n\n**Two** `my_rows`, see [this](https://example.org):\n\n```python\nx = a * b * c\n```")
    await panel.ask("Why <b>?")
    assert (await panel.search()).rows[0].excerpt == "Why <b>? Cause Two my_rows, see this: x = a * b * c"
