"""The wire format against a real llama.cpp server, with the weights that the real Ollama has."""

import socket
import subprocess
from pathlib import Path

import pytest

from silkline.assist.completion.asking import Question, continuations
from silkline.assist.completion.cursor import Around
from silkline.models.compatible import CompatibleModel
from silkline.models.endpoint import Endpoint
from silkline.models.failures import NoInfill, TooLong
from silkline.models.filling import Filler, Gap
from silkline.protocol.conversation import Abilities, Message
from tests.e2e.spyder.session import wait_for
from tests.models.asking import ask
from tests.models.ollama import conda_program, real_ollama  # noqa: F401

pytestmark = [pytest.mark.xdist_group("ollama"), pytest.mark.timeout(600)]

PACKAGE = "llama.cpp=9222=cpu*"
# The model was not trained to fill in. Three spare tokens stand in for the markers, which is enough for the wire.
MARKERS = ",".join(f"tokenizer.ggml.fim_{part}_token_id=int:{n}" for n, part in enumerate(("pre", "suf", "mid"), 3))


@pytest.fixture
def serve(request, tmp_path):
    program = conda_program("llama-server", PACKAGE, "llama.cpp")
    weights = request.getfixturevalue("real_ollama").weights

    def start(*options):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        log = Path(tmp_path, "log")
        command = [program, "--model", weights, "--host", "127.0.0.1", "--port", str(port), "--offline", *options]
        with log.open("wb") as output:
            small = ["--threads", "1", "--ctx-size", "512", "--parallel", "1", "--no-warmup"]
            server = subprocess.Popen([*command, *small], stdout=output, stderr=output)
        request.addfinalizer(lambda: server.kill() or server.wait())
        wait_for(lambda: b"is listening" in log.read_bytes() or server.poll() is not None, log.read_text, 120)
        assert server.poll() is None, log.read_text()
        return Endpoint(f"http://127.0.0.1:{port}/v1")

    return start


async def test_it_chats_names_its_limit_and_refuses_to_fill_in_without_markers(serve):
    endpoint = serve()
    model = CompatibleModel(endpoint, "any name")
    assert await model.abilities() == Abilities(context_tokens=512, tools=False, infill=True)
    done = await ask(model, temperature=0, max_tokens=4)
    assert (done.finish, done.answer_tokens) == ("length", 4) and done.message.content
    with pytest.raises(TooLong):
        await ask(model, Message(role="user", content="word " * 2000), max_tokens=1)
    with pytest.raises(NoInfill):
        await model.infill("x = ", "\n", 4, [])
    assert not (await model.abilities()).infill

    # Its /v1/completions takes a suffix and does nothing with it, which the trial must see.
    with pytest.raises(NoInfill):
        await (filler := Filler(endpoint, "any name")).fill(Gap("x = ", "\n", 4, []))
    assert not filler.is_possible


async def test_it_fills_in_on_its_own_route(serve):
    model = CompatibleModel(serve("--override-kv", MARKERS), "any name")
    [answer] = await continuations(model, Question(Around("import numpy as", "\n"), lambda *_: "", 4, several=False))
    assert answer and (await model.abilities()).infill
