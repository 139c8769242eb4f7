"""The addresses at which an administrator lets models be used."""

import re
from contextlib import suppress

from silkline.models.endpoint import base_url, is_cloud_model
from silkline.protocol.errors import BadInput, Refused
from silkline.protocol.locks import current_locks

OLLAMAS_CLOUD = "https://ollama.com"


def is_allowed(url: str) -> bool:
    """The whole address must be a listed one. A prefix would let in other routes of a gateway, or `/../`."""
    listed = current_locks().allowed_endpoints
    if listed is None:
        return True
    for entry in listed:
        with suppress(BadInput):  # what is no address allows nothing
            if _plain(url) == _plain(base_url(entry)):
                return True
    return False


def is_allowed_model(name: str, url: str) -> bool:
    """An allowed Ollama would pass the requests for a cloud model on."""
    return is_allowed(url) and (not is_cloud_model(name) or is_allowed(OLLAMAS_CLOUD))


def require_allowed(url: str, model: str = "") -> None:
    if not is_allowed_model(model, url):
        listed = ", ".join(current_locks().allowed_endpoints or [])
        raise Refused(
            f"Your administrator does not allow {model or 'models at this address'}.",
            f"These addresses are allowed: {listed}" if listed else "Silkline finds causes and fixes without a model.",
        )


def _plain(url: str) -> str:
    url = re.sub(r"^(http://[^/]*):80(?=/|$)|^(https://[^/]*):443(?=/|$)", r"\1\2", url)
    return re.sub(r"^(https?)://localhost(?=:|/|$)", r"\1://127.0.0.1", url).removesuffix("/v1")
