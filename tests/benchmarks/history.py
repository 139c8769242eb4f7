"""Times the history browser's searches: `python -m tests.benchmarks.history [CHATS]`."""

import random
import statistics
import sys
import tempfile
import time
from functools import partial
from itertools import accumulate
from pathlib import Path
from string import ascii_lowercase

from silkline.protocol.chat import ChatInfo, Exchange, SearchHistory
from silkline.store import chats
from silkline.store.chats_database import Database
from silkline.store.chats_search import search
from tests.benchmarks.tables import print_table

EXCHANGES, QUESTION_WORDS, ANSWER_WORDS, REPEATS = 3, 20, 200, 15
chance = random.Random(0)
WORDS = ["".join(chance.choices(ascii_lowercase, k=chance.randint(3, 9))) for _ in range(20_000)]
ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
SEARCHES = {
    "everything, newest first": SearchHistory(),
    "everything, by title": SearchHistory(order="title"),
    "one letter": SearchHistory(words=WORDS[0][0]),
    "the commonest word": SearchHistory(words=WORDS[0]),
    "three common words": SearchHistory(words=" ".join(WORDS[:3])),
    "a rare word": SearchHistory(words=WORDS[-1]),
    "a word and a label": SearchHistory(words=WORDS[9], label="thesis"),
}


def prose(length: int) -> str:
    return " ".join(chance.choices(WORDS, cum_weights=ZIPF, k=length))


def invent(number: int) -> chats.StoredChat:
    labels = ["thesis"] * (number % 10 == 0)
    info = ChatInfo(id=str(number), title=prose(6), created=number, updated=number, labels=labels)
    exchanges = [
        Exchange(id=str(at), time=at, question=prose(QUESTION_WORDS), answer=prose(ANSWER_WORDS), status="done")
        for at in range(EXCHANGES)
    ]
    return chats.StoredChat(info, exchanges)


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as home:
        database = Database(Path(home), print)
        database.transact(lambda db: chats.add(db, map(invent, range(count))))
        rows, megabytes = [], database.path.stat().st_size / 2**20
        for name, wanted in SEARCHES.items():
            times = []
            for _ in range(REPEATS):
                start = time.perf_counter()
                page = database.transact(partial(search, wanted=wanted, project="", default_mode="coding"))
                times.append((time.perf_counter() - start) * 1000)
            rows.append([name, f"{page.total:,}", statistics.median(times), max(times)])
    title = f"{count:,} chats of {EXCHANGES} exchanges, {megabytes:.0f} MB"
    print_table(title, ["Search", "Found", "Median, ms", "Slowest, ms"], rows)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
