"""A long answer streams into the dock of a real Spyder: how long does either stall, and how far does the text lag?

python -m tests.benchmarks.streaming [--tokens N] [--rate N] [--shapes mixed code list]

A stall is the time between two beats of a 4 ms timer. A token is four characters.
"""

import argparse
import itertools
import tempfile
import time
from pathlib import Path

from tests.benchmarks.tables import print_table
from tests.e2e.spyder.page import Page
from tests.e2e.spyder.session import Spyder, virtual_display, wait_for
from tests.models.scripted import Reply, ScriptedServer

HANDS = "tests.benchmarks.spyder_shared.streaming"
TOKEN = 4
STALL_MS = 50
LAST_WORDS = "That is all."
FUNCTION = '''\
def rate_{n}(site, scale={n}):
    """Hits for each visit."""
    visits = count_visits(site, "day {n}")  # may be zero
    return scale * site.hits / max(visits, 1)

'''
ITEM = "- Site **{n}** has `visits == {n}`, so its rate stays *below* the mean of the others.\n"
SECTION = f"""\
## Step {{n}}

The rate is $r_n = h_n / (v_n + {{n}})$, where `visits` counts **every** visit to the site, including those that
were made before the survey began. Sites with no visits are left out of the mean.

$$\\sum_i \\frac x y + {{n}}$$

{ITEM * 3}
| Site | Rate |
|---|--:|
| Bex | {{n}}.5 |

```python
{FUNCTION * 2}```

"""
SHAPES = {"mixed": ("", SECTION, ""), "code": ("```python\n", FUNCTION, "```"), "list": ("", ITEM, "")}


def answer(shape, tokens):
    text, unit, closing = SHAPES[shape]
    numbers = itertools.count()
    while len(text) < tokens * TOKEN:
        text += unit.format(n=next(numbers))
    text += f"{closing}\n\n{LAST_WORDS}"
    return [text[start : start + TOKEN] for start in range(0, len(text), TOKEN)]


def measure(spyder, page, server, shape, tokens, rate):
    reply = Reply(answer(shape, tokens), rate=rate)
    server.say(reply)
    page.click("", "[aria-label='New chat']")
    page.shows(".chat", "Ask about your code")
    page.click("", ".composer textarea")
    spyder.type_text("Tell me all about it")
    spyder.start_heartbeats(LAST_WORDS)
    spyder.press("Return")
    wait_for(lambda: reply.ended, "the stream's end", len(reply.text) / rate + 60)
    time.sleep(1.5)  # asking the page would disturb it
    painted = wait_for(lambda: spyder.script("watch.painted"), "the last words")
    both = [spyder.stop_heartbeat(), spyder.script("watch.gaps")]
    stalls = [(max(gaps), str(sum(gap > STALL_MS for gap in gaps))) for gaps in both]
    return [shape, f"{len(reply.text):,}", *stalls[0], *stalls[1], (painted - reply.ended) * 1000]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokens", type=int, default=32_000)
    parser.add_argument("--rate", type=float, default=2000, help="tokens a second")
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=["mixed", "code"])
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        ScriptedServer(context_tokens=200_000) as server,
        virtual_display() as display,
    ):
        server.install(Path(home) / "silkline")
        with Spyder(Path(home), display, hands=HANDS) as spyder:
            page = Page(spyder)
            spyder.raise_pane("silkline")
            page.wait_until_watching()
            page.click("Chat")
            rows = [measure(spyder, page, server, shape, options.tokens, options.rate) for shape in options.shapes]
    over = f"Over {STALL_MS}"
    print_table(
        f"Milliseconds, at {options.rate:g} tokens a second",
        [
            "Answer",
            "Tokens",
            "Spyder's longest stall",
            over,
            "The dock's longest stall",
            over,
            "Complete after the end",
        ],
        rows,
    )


if __name__ == "__main__":
    main()
