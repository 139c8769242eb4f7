import pytest

from silkline.assist.tools.withholding import Withholder
from silkline.protocol.evidence import Evidence, Raised


@pytest.fixture
def withholder():
    return Withholder(Evidence(error=Raised(type="ValueError", message="")))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (r"could not convert 'o\'brien' on line 3", "could not convert '…' on line 3"),
        ("use frame.dropna() on “jane doe”", "use frame.dropna() on '…'"),
        (r"no key \'jane doe\' here", r"no key \'…' here"),
        ("the user's file isn't there", "the user's file isn't there"),
    ],
)
def test_what_is_quoted_is_withheld(withholder, text, said):
    assert withholder.prose(text) == said


@pytest.mark.parametrize("piece", ["\\' ", '\\" ', "“ ", "a..", "\\'\\\"“", "[ ", ": "])
def test_a_long_run_of_openings_is_read_once(withholder, piece):
    """Reading on from each of them would take far longer than a test may."""
    text = piece * 200_000 + "\nJaneDoe 'x1'"
    assert "JaneDoe" not in withholder.prose(text)
    assert withholder.holds_data(text)
