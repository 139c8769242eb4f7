"""The files in older/ were written by Silkline before it had copies of chats, drafts or a tour."""

import json
import shutil
from pathlib import Path

from silkline.protocol.chat import SearchHistory
from silkline.store import chats
from silkline.store.chats_database import Database
from silkline.store.chats_search import search
from silkline.store.settings import SettingsStore

OLDER = Path(__file__).with_name("older")


def test_settings_open_whole(silkline_home):
    written = json.loads(Path(shutil.copy(OLDER / "settings.json", silkline_home)).read_text())
    store = SettingsStore(silkline_home)
    del written["version"]
    assert (store.current.model_dump(mode="json", include=set(written), exclude_unset=True), store.notice) == (
        written,
        None,
    )


def test_chats_open_whole_and_gain_their_copies(silkline_home):
    shutil.copy(OLDER / "chats.sqlite", silkline_home)
    notices = []
    database = Database(silkline_home, notices.append)
    (chat,) = database.transact(lambda db: chats.load_open(db, "/plates"))
    assert (chat.info.title, chat.info.labels, chat.info.pinned) == ("Größe", ["thesis"], True)
    assert [(one.question, one.answer) for one in chat.exchanges] == [("Why?", "A typo."), ("And?", "Mended.")]
    assert (chat.proposals["1"].changes[0].after, chat.proposals["1"].check.status) == ("x = 2", "verified")
    assert database.transact(lambda db: chats.load_sent(db, "a", "1"))[0].model == "small"
    assert database.transact(lambda db: search(db, SearchHistory(words="typo"), "/plates", "coding")).total == 1
    assert not notices

    database.path.write_bytes(b"not a database" * 99)
    assert database.transact(lambda db: chats.load_open(db, "/plates")) == [chat]
