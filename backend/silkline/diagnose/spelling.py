"""Which existing name a wrong one was meant to be."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from rapidfuzz.distance import OSA

MOST_SUGGESTIONS = 3
Closeness = Literal["same", "typo", "related"]
# One is a slip of the other only by accident of spelling.
_OPPOSITES = [{"lat", "alt"}, {"latitude", "altitude"}, {"val", "var"}, {"mean", "meas"}, {"sin", "sign"}]


@dataclass(frozen=True)
class NearMiss:
    name: str
    # "same" but for case, spaces, accents or separators; a "typo"; or only "related", which the user must confirm.
    closeness: Closeness


def near_misses(wanted: str, names: Iterable[str]) -> list[NearMiss]:
    """The names that are closest to `wanted`, all equally so. Empty where none is close."""
    ranked = sorted(_ranked(wanted, frozenset(names)))
    best = [name for rank, name in ranked if rank == ranked[0][0]][:MOST_SUGGESTIONS]
    levels: dict[int, Closeness] = {1: "same", 2: "typo", 3: "typo"}
    return [NearMiss(name, levels.get(ranked[0][0], "related")) for name in best]


def is_clear(misses: list[NearMiss]) -> bool:
    """Whether there is just one, and it is close enough to use without asking."""
    return len(misses) == 1 and misses[0].closeness != "related"


def difference(wanted: str, actual: str) -> str:
    """How `actual` differs where that is easy to overlook: "lower case, with a trailing space". Else empty."""
    if _bare(wanted) != _bare(actual):
        return ""
    letters, actual_letters = (re.sub(r"[\W_]", "", text) for text in (wanted, actual))
    parts = []
    if letters != actual_letters and letters.lower() == actual_letters.lower():
        parts.append("lower case" if actual.islower() else "upper case" if actual.isupper() else "other capitals")
    for text, word in ((actual, "with"), (wanted, "without")):
        other = wanted if text is actual else actual
        if text[:1].isspace() and not other[:1].isspace():
            parts.append(f"{word} a leading space")
        if text[-1:].isspace() and not other[-1:].isspace():
            parts.append(f"{word} a trailing {'space' if text[-1] != chr(10) else 'line break'}")
    if not actual.strip().isprintable():
        parts.append("with an invisible character")
    return ", ".join(parts)


@lru_cache(maxsize=2**14)
def _bare(name: str) -> str:
    return re.sub(r"[\s_.\-\u0300-\u036f\ufeff\u200b]", "", unicodedata.normalize("NFKD", name).casefold())


def _words(name: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+|\d+", name)}


def _are_two_words(differing: set[str]) -> bool:
    """Slips seldom change how a word starts (`height`, `weight`), or two letters of a short one (`june`, `july`)."""
    if len(differing) != 2:
        return False
    one, other = differing
    if OSA.distance(one, other) > 1:
        return min(len(one), len(other)) < 7 or one[:2] != other[:2]
    changed = {letter for pair in zip(one, other, strict=False) if pair[0] != pair[1] for letter in pair}
    return differing in _OPPOSITES or (len(one) == len(other) and (one[1:] == other[1:] or changed <= set("xyz")))


@lru_cache(maxsize=16)  # several rules ask about one name, among a notebook's thousands
def _ranked(wanted: str, names: frozenset[str]) -> list[tuple[int, str]]:
    bare = _bare(wanted)
    # One that is three edits away can be close only by a whole word or by its start, and most are not.
    parts = re.compile("|".join(map(re.escape, {*map(_bare, _words(wanted)), bare[:3]})))
    near = [name for name in names if parts.search(other := _bare(name)) or OSA.distance(bare, other) < 3]
    return [(rank, name) for name in near if name != wanted and (rank := _rank(wanted, bare, name))]


def _rank(wanted: str, bare: str, name: str) -> int:
    """From 1, the closest; 0 for no likeness."""
    other = _bare(name)
    if other == bare:
        return 1 if len(bare) > 1 or wanted.strip() == name.strip() else 4  # `N` and `n` are often two things
    shorter = min(len(bare), len(other))
    distance = OSA.distance(bare, other, score_cutoff=2)
    if distance <= (2 if shorter >= 7 else 1 if shorter >= 2 else 0):
        differing = _words(wanted) ^ _words(name)
        # `run1` and `run2`, or `group_a` and `group_b`, are two things.
        is_sibling = any(word.isdigit() or len(word) == 1 for word in differing) or _are_two_words(differing)
        return 4 if is_sibling or max(len(bare), len(other)) < 4 else 1 + distance
    words, other_words = _words(wanted), _words(name)
    if shorter >= 3 and words and other_words and (words <= other_words or other_words <= words):
        return 5
    return 6 if shorter >= 3 and (bare.startswith(other) or other.startswith(bare)) else 0
