"""Reads a Jupyter Server's address as people paste it: that of any of its pages, with or without a token."""

import re
from dataclasses import dataclass, field
from urllib.parse import parse_qs, quote, urlsplit

from silkline.protocol.errors import BadInput

TOKEN_VARIABLE = "SILKLINE_JUPYTER_TOKEN"
COPY_IT = "Copy the address of JupyterLab from your browser, or from `jupyter server list`."
PAGES = {"lab", "doc", "tree", "notebooks", "edit", "consoles", "terminals", "files", "nbclassic", "login", "api"}
_LOOPBACK = re.compile(r"(localhost|127\.[\d.]+|\[::1\])([:/?]|$)")


@dataclass(frozen=True)
class JupyterAddress:
    bases: list[str]  # where the server may be, shortest first: a user or a base_url can be named like a page
    token: str = field(repr=False)


def read_address(pasted: str, token: str = "") -> JupyterAddress:
    """`token` wins over one in the address. No error repeats either."""
    text = pasted.partition(" :: ")[0].strip().strip("\"'<>")  # `jupyter server list` adds the folder
    if "://" not in text:
        text = ("http://" if _LOOPBACK.match(text) else "https://") + text
    try:
        url = urlsplit(text)
        is_valid = url.scheme in ("http", "https") and url.port != 0 and re.fullmatch(r"[\w.:%-]+", url.hostname or "")
    except ValueError:
        is_valid = False
    if not is_valid:
        raise BadInput("That is not the address of a Jupyter Server.", COPY_IT)
    if "@" in url.netloc:
        raise BadInput("A name or password in the address cannot be used.", f"Put a token into {TOKEN_VARIABLE}.")
    token = token.strip() or parse_qs(url.query).get("token", [""])[0].strip()
    if not (token.isascii() and token.isprintable()):
        raise BadInput("The token holds characters that no token has.", "Copy it again.")
    steps = [quote(step, safe="%@:~+=,") for step in url.path.split("/") if step]
    ends = [*(place for place, step in enumerate(steps) if step in PAGES), len(steps)]
    return JupyterAddress(["/".join([f"{url.scheme}://{url.netloc}", *steps[:end], ""]) for end in ends], token)
