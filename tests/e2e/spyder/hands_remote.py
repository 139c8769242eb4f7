"""Opening remote consoles. These functions run inside Spyder."""

from unittest import mock

from spyder.api.plugin_registration.registry import PLUGIN_REGISTRY
from spyder.plugins.ipythonconsole.utils.kernel_handler import KernelHandler


def open_tunnelled_console(connection_file, address, password):
    """As "Connect to an existing kernel" does, over SSH."""
    consoles = PLUGIN_REGISTRY.get_plugin("ipython_console").get_widget()
    consoles.create_client_for_kernel(connection_file, address, None, password)


def open_websocket_console(url, token):
    """With the connection that a remote server's console gets, but without Spyder's managing of that server."""
    with mock.patch.object(KernelHandler, "from_connection_file", lambda *_: KernelHandler.from_websocket(url, token)):
        open_tunnelled_console("no file", "Cluster", None)
