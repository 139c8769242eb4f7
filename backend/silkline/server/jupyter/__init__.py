"""The Jupyter Server extension. Jupyter's process checks who may come in; the workbench runs in a child of it."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jupyter_server.serverapp import ServerApp


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: "ServerApp") -> None:
    from silkline.server.jupyter.extension import Silkline  # the child imports this package too, and needs no Jupyter

    Silkline(parent=server).mount(server)
