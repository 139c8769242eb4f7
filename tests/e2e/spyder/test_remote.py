"""Remote consoles are relayed over Spyder's own connection. The kernels are in containers, on loopback."""

import asyncio
from contextlib import contextmanager

import asyncssh

from tests.kernels.consoles import SPYDER, started
from tests.kernels.servers import TOKEN, contained, running_server


class Tunnels(asyncssh.SSHServer):
    def password_auth_supported(self):
        return True

    def validate_password(self, username, password):
        return password == TOKEN

    def connection_requested(self, host, *_):
        return host == "127.0.0.1"


@contextmanager
def console(spyder, page, open_it, *arguments):
    first = spyder.console_name()
    open_it(*arguments)
    try:
        page.shows("header", spyder.console_name())
        yield
    finally:
        spyder.close_console()
        page.shows("header", first)


def fail_and_fix(spyder, page, open_script):
    spyder.run("prices = {'t' + 'ea': 3}")
    spyder.run("prices['Tea']")
    page.shows(".diff", "prices['tea']")
    page.shows(".card", "another machine")
    assert "silkline" not in spyder.console_text().rpartition("prices = ")[2].lower()

    # Spyder sends the editor's text, so the fix can go into the editor.
    open_script("volumes = 3\nprint(volume)\n")
    spyder.press("F5")
    page.shows(".diff", "print(volumes)")
    page.click("Apply")
    page.shows(".card", "Undo")
    assert spyder.buffer() == "volumes = 3\nprint(volumes)\n"


async def test_a_console_over_ssh(spyder, page, open_script, tmp_path):
    far = tmp_path / "far"
    (far / "work").mkdir(parents=True)
    keys = [asyncssh.generate_private_key("ssh-ed25519")]
    async with (
        asyncssh.listen("127.0.0.1", 0, server_factory=Tunnels, server_host_keys=keys) as ssh,
        started("", far, contained(far, far / "work", SPYDER)) as kernel,
    ):

        def use():
            with console(
                spyder, page, spyder.open_tunnelled_console, kernel.file, f"me@127.0.0.1:{ssh.get_port()}", TOKEN
            ):
                fail_and_fix(spyder, page, open_script)

        await asyncio.to_thread(use)


async def test_a_console_over_a_websocket(spyder, page, open_script, tmp_path):
    (tmp_path / "far").mkdir()
    with running_server(tmp_path / "far") as server:
        server.add_spec("spyder", contained(server.folder, server.work, SPYDER))
        kernel = await server.call("POST", "kernels", name="spyder")
        url = f"ws{server.url[4:]}api/kernels/{kernel['id']}/channels"
        with console(spyder, page, spyder.open_websocket_console, url, TOKEN):
            fail_and_fix(spyder, page, open_script)
            server.stop()
            page.shows("header", "lost")
