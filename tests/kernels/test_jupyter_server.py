"""`silkline serve --jupyter`: addresses as people paste them, and where the token goes."""

import http.server
import os
import subprocess
import sys
import threading

import certipy
import pytest

from silkline.kernels.jupyter_address import TOKEN_VARIABLE, read_address
from silkline.kernels.jupyter_server import JupyterServer
from silkline.protocol.errors import BadInput, NotFound, Unavailable
from tests.kernels.servers import TOKEN, running_server


@pytest.fixture(scope="module")
def secure(tmp_path_factory):
    """The address of a server with https, and its authority's certificate."""
    folder = tmp_path_factory.mktemp("secure")
    store = certipy.Certipy(store_dir=str(folder / "keys"))
    authority = store.create_ca("authority")["files"]["cert"]
    files = store.create_signed_pair("server", "authority", alt_names=["IP:127.0.0.1"])["files"]
    with running_server(folder, f"--certfile={files['cert']}", f"--keyfile={files['key']}") as server:
        yield server.url.replace("http:", "https:"), authority


@pytest.mark.parametrize(
    ("pasted", "base", "token"),
    [
        ("http://localhost:8888/lab?token=abc", "http://localhost:8888/", "abc"),
        (" 'localhost:8888/tree/a b/x.ipynb?token=abc#top'\n", "http://localhost:8888/", "abc"),
        ("http://127.0.0.1:8888/?token=abc :: /home/me", "http://127.0.0.1:8888/", "abc"),
        ("hub.test/user/a%40b.test/gpu/lab/workspaces/auto-1/tree/x", "https://hub.test/user/a%40b.test/gpu/", ""),
        ("HTTPS://[::1]:1/jupyter", "https://[::1]:1/jupyter/", ""),
    ],
)
def test_pasted_addresses(pasted, base, token):
    address = read_address(pasted)
    assert (address.bases[0], address.token) == (base, token)
    assert read_address(pasted, "from-variable\n").token == "from-variable"


@pytest.mark.parametrize(
    "pasted",
    [
        "",
        "ftp://a.test/?token=secret",
        "http://a.test:x/?token=secret",
        "http://me:secret@a.test",
        "a.test?token=secret%0Ax",
    ],
)
def test_bad_addresses_are_refused_and_not_repeated(pasted):
    with pytest.raises(BadInput) as refusal:
        read_address(pasted)
    assert "secret" not in str(refusal.value)


async def test_a_redirect_is_not_followed():
    paths = []

    class Redirecting(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            paths.append(self.path)
            self.send_response(302)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

    with http.server.HTTPServer(("127.0.0.1", 0), Redirecting) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            url = f"http://127.0.0.1:{server.server_port}/"
            with pytest.raises(NotFound):
                await JupyterServer.find(read_address(url, TOKEN))
            with pytest.raises(Unavailable):
                async with JupyterServer(url, TOKEN).socket("api/events/subscribe"):
                    pass
        finally:
            server.shutdown()
    assert [path.partition("?")[0] for path in paths] == ["/api/kernels", "/api/events/subscribe"]
    assert TOKEN not in str(paths)


def serve(url, folder, **variables):
    command = [sys.executable, "-m", "silkline", "serve", folder, "--no-browser", "--jupyter", url]
    return subprocess.Popen(
        command, env=os.environ | variables, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )


@pytest.mark.parametrize(
    ("ending", "is_trusted", "said"),
    [
        (f"lab?token={TOKEN}", False, "certificate of 127.0.0.1 is not trusted"),
        ("lab", True, "needs a token"),
        (f"lab?token={TOKEN}-old", True, "does not accept the token"),
        (f"nothing/here?token={TOKEN}", True, "No Jupyter Server is running"),
    ],
)
def test_the_command_says_what_is_wrong(secure, tmp_path, ending, is_trusted, said):
    url, authority = secure
    process = serve(url + ending, tmp_path, **({"SSL_CERT_FILE": authority} if is_trusted else {}))
    out, errors = process.communicate(timeout=60)
    assert process.returncode != 0 and out == ""
    assert said in " ".join(errors.split()) and TOKEN not in errors and "Traceback" not in errors


def test_the_command_finds_the_server_behind_a_page(secure, tmp_path):
    url, authority = secure
    with serve(
        f"{url}lab/tree/api/x.ipynb?token=old", tmp_path, SSL_CERT_FILE=authority, **{TOKEN_VARIABLE: TOKEN}
    ) as process:
        try:
            assert process.stdout.readline().startswith("http://127.0.0.1:")
        finally:
            process.terminate()
