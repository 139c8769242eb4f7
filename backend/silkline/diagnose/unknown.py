"""What to say when no rule knows the cause."""

from silkline.diagnose.case import Case
from silkline.diagnose.wording import code, listing
from silkline.protocol.cards import Diagnosis
from silkline.text.lines import shortened

MOST_OPERANDS = 3
LONGEST_MESSAGE = 200


def unknown_cause(case: Case) -> Diagnosis:
    message = shortened(case.message.strip().partition("\n")[0], LONGEST_MESSAGE)
    subject = f"{case.quote(case.node)} on {case.where(case.node)}" if case.node else "The code"
    said = f": {message.replace('`', chr(39)).rstrip('.')}" if message else ""
    sentences = [f"{subject} raised {case.error.type}{said}."]
    values = case.frame.values.items() if case.frame else ()
    operands = [(text, value) for text, value in values if not value.is_code]
    if operands:
        facts = [f"{code(text)} is {code(value.summary)}" for text, value in operands[:MOST_OPERANDS]]
        sentences.append(f"There, {listing(facts)}.")
    return Diagnosis(
        confidence="unknown",
        headline="The cause is unknown",
        detail=" ".join(sentences),
        mentions=list(case.mentions.values()),
    )
