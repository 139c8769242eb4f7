"""What goes wrong with a model's server, in words for people."""

import json
import re
from typing import Any

from silkline.protocol.errors import SilklineError

MOST_DETAIL = 300
_OVERFLOW = re.compile(r"context.(length|size|window)|prompt is too long|too many tokens", re.I)
_LIMIT = re.compile(r"context (?:length|size|window)(?: is| of)?(?: only)? \(?(\d{3,})|> (\d{3,}) maximum", re.I)
_NO_TOOLS = re.compile(r"not support (tool|function)|support tool use|tools param requires|tool.choice requires", re.I)
_ADVICE = {
    401: "Check its key in the model settings.",
    402: "Check the account's credit.",
    403: "Check that the key may use this model.",
    404: "Check the address and the model's name.",
    407: "Give the proxy's user name and password in HTTPS_PROXY.",
    429: "Wait a little, or check the account's quota, and retry.",
}


class ModelFailed(SilklineError):
    code = "model_failed"


class Rejected(ModelFailed):
    """The server said no, and `detail` is its reason."""

    def __init__(self, message: str, next_step: str, detail: str, status: int | None) -> None:
        super().__init__(message, next_step)
        self.detail, self.status = detail, status


class NoInfill(ModelFailed):
    code = "no_infill"

    def __init__(self, name: str) -> None:
        super().__init__(f"{name} cannot complete code in the middle of a file.", "Pick a code model.")


class Malformed(ModelFailed):
    pass


class NoTools(Rejected):
    code = "no_tools"


class TooLong(Rejected):
    code = "too_long"

    @property
    def limit(self) -> int | None:
        named = _LIMIT.search(self.detail)
        return int(named[1] or named[2]) if named else None


def rejection(host: str, key: str, body: object, status: int | None = None) -> Rejected:
    """With no status, the error came inside a reply that had begun well."""
    detail = " ".join(_reason(body).split()).encode(errors="replace").decode()
    if key:
        detail = detail.replace(key, "[key]")
    said = f": {detail[:MOST_DETAIL].rstrip('.')}." if detail else "."
    if _OVERFLOW.search(detail):
        advice = "Retry, attach less, or start a new chat."
        return TooLong(f"The request is too long for the model{said}", advice, detail, status)
    if _NO_TOOLS.search(detail):
        return NoTools("This model cannot call tools.", "Retry, and it will be asked without them.", detail, status)
    if status and 300 <= status < 400:
        advice = "Set the final address: a key is never sent on to another one."
        return Rejected(f"{host} redirects to another address.", advice, detail, status)
    what = f"answered with error {status}" if status else "reported an error"
    return Rejected(f"{host} {what}{said}", _ADVICE.get(status or 0, "Retry, or pick another model."), detail, status)


def cut_short(host: str) -> ModelFailed:
    return ModelFailed(f"The reply from {host} broke off before its end.", "Retry.")


def malformed(host: str) -> Malformed:
    return Malformed(
        f"{host} sent something that is not a model's reply.",
        "Retry. If it happens again, check the address, and whether the network wants you to log in.",
    )


def _reason(body: Any) -> str:
    match body:
        case {"error": reason} | {"message": reason} | {"detail": reason} | [reason, *_]:
            return _reason(reason)
        case bytes():
            try:
                return _reason(json.loads(body))
            except ValueError:
                return "" if body.lstrip().startswith(b"<") else body.decode(errors="replace")
    return str(body or "")
