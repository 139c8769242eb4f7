"""What an administrator has fixed. No setting changes it: the Jupyter extension puts it into the environment."""

import os

from pydantic import ValidationError

from silkline.protocol.base import Model


class Locks(Model):
    allowed_endpoints: list[str] | None = None  # None allows any
    require_os_sandbox: bool = False


def current_locks() -> Locks:
    try:
        return Locks.model_validate_json(os.environ.get("SILKLINE_LOCKS") or "{}")
    except ValidationError:  # something was meant to be locked, so everything is, which the panel shows
        return Locks(allowed_endpoints=[], require_os_sandbox=True)
