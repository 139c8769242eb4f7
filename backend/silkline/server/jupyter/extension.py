"""Mounts the panel in a Jupyter Server. Nothing here may import the workbench or pydantic, which load slowly."""

import json
import os
import re

from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from traitlets import Bool, List, TraitError, Unicode
from traitlets.config import Configurable

from silkline.server.jupyter.child import Child
from silkline.server.jupyter.handlers import Files, Page, Socket, ToPage
from silkline.server.pages import STATIC, load_templates

_JUPYTERS_SECRET = re.compile(r"(JUPYTER|JPY|CONFIGPROXY).*(TOKEN|SECRET|PASS|PASSWORD|KEY|HEADERS)")
_SHORTEST_SECRET = 8


class Addresses(List[str]):
    def from_string(self, s: str) -> list[str] | None:
        """A plain List reads a single address on the command line as None."""
        return self.from_string_list([s])


class Silkline(Configurable):
    allowed_endpoints = Addresses(
        Unicode(),
        help="The only addresses at which models may be used, such as https://llm.example.org/v1. [] allows none.",
    ).tag(config=True)
    require_os_sandbox = Bool(False, help="Refuse to re-run code where no OS sandbox works.").tag(config=True)

    def mount(self, server: ServerApp) -> None:
        if locks := self.locks():
            # Through the environment, they also bind the `silkline` commands of this server's terminals and kernels.
            os.environ["SILKLINE_LOCKS"] = json.dumps(locks)
        load_templates()
        root = os.path.abspath(server.root_dir)
        server.web_app.settings.setdefault("page_config_data", {})["silklineRoot"] = os.path.join(root, "")
        child = Child(root, *_without_secrets(server), server.log)
        page = re.escape(url_path_join(server.base_url, "silkline"))
        handlers = [
            (page, ToPage),
            (f"{page}/", Page, {"static": STATIC}),
            (f"{page}/ws", Socket, {"child": child}),
            (f"{page}/static/(.*)", Files, {"path": str(STATIC)}),
        ]
        server.web_app.add_handlers(".*$", handlers)  # type: ignore[no-untyped-call]

    def locks(self) -> dict[str, object]:
        """Those that are set. A misspelt one stops the extension, which is better than to run unlocked."""
        given = self.config.Silkline.keys()
        if unknown := given - self.trait_names(config=True):
            raise TraitError(f"Silkline has no option {', '.join(unknown)}, so it stays off.")
        return {name: getattr(self, name) for name in given}


def _without_secrets(server: ServerApp) -> tuple[dict[str, str], list[str]]:
    """The child's environment, and the secrets that were left out of it."""
    named = {name: value for name, value in os.environ.items() if _JUPYTERS_SECRET.fullmatch(name)}
    found = [server.identity_provider.token, *(value for name, value in named.items() if name.endswith("TOKEN"))]
    secrets = [one for one in found if len(one) >= _SHORTEST_SECRET]
    environment = {
        name: value
        for name, value in os.environ.items()
        if name not in named and not any(secret in value for secret in secrets)
    }
    return environment | {"JUPYTER_RUNTIME_DIR": server.kernel_manager.connection_dir}, secrets
