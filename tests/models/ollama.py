"""A real Ollama with a small real model. Import the fixture `real_ollama`, or run this module to serve it.

On first use the program comes from conda-forge and the weights from Hugging Face, into .ollama/ in the checkout.
"""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from filelock import FileLock

from silkline.models.endpoint import Endpoint
from silkline.models.ollama import OllamaModel
from tools import ROOT

PACKAGE = "ollama=0.24.0=cpu*"
WEIGHTS = "HuggingFaceTB/SmolLM2-360M-Instruct"
FILES = [
    "model.safetensors", "config.json", "generation_config.json",
    "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json",
]  # fmt: skip
NAME = "smol"

_STORE = ROOT / ".ollama"


@dataclass
class RealOllama:
    url: str  # for OLLAMA_HOST
    name: str = NAME

    @property
    def base_url(self) -> str:
        return f"{self.url}/v1"

    @property
    def weights(self) -> Path:
        """A GGUF file."""
        manifest = json.loads(next(_STORE.glob(f"models/manifests/*/library/{self.name}/latest")).read_bytes())
        digest = next(one["digest"] for one in manifest["layers"] if one["mediaType"].endswith(".model"))
        return _STORE / "models/blobs" / digest.replace(":", "-")

    def model(self, context_tokens: int = 8192) -> OllamaModel:
        return OllamaModel(Endpoint(self.url), self.name, context_tokens)


@pytest.fixture(scope="session")
def real_ollama() -> Iterator[RealOllama]:
    with serving() as ollama:
        yield ollama


@contextmanager
def serving() -> Iterator[RealOllama]:
    program = conda_program("ollama", PACKAGE, "program")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as home:
        log = Path(home, "log")
        environment = os.environ | {
            "HOME": home,  # it makes itself a key there
            "OLLAMA_HOST": f"127.0.0.1:{port}",
            "OLLAMA_MODELS": str(_STORE / "models"),
            "OLLAMA_NO_CLOUD": "1",
            "OLLAMA_NOPRUNE": "1",  # another worker may be writing the model
        }
        with (
            log.open("wb") as output,
            subprocess.Popen([program, "serve"], env=environment, stderr=output, stdout=output) as server,
        ):
            try:
                while b"Listening on" not in log.read_bytes():
                    assert server.poll() is None, log.read_text()
                    time.sleep(0.05)
                with FileLock(_STORE / "lock"):
                    _create_model(program, environment)
                yield RealOllama(f"http://127.0.0.1:{port}")
            finally:
                server.terminate()


def conda_program(name: str, package: str, folder: str) -> str:
    prefix = _STORE / folder
    folders = os.pathsep.join(str(prefix / one) for one in ("bin", "Library/bin"))
    _STORE.mkdir(exist_ok=True)
    with FileLock(_STORE / "lock"):
        if not shutil.which(name, path=folders):
            conda = shutil.which("micromamba") or shutil.which("conda")
            assert conda, "The tests with a real model need micromamba or conda on PATH."
            channel = ["--override-channels", "--channel", "conda-forge"]
            subprocess.run([conda, "create", "--quiet", "--yes", "--prefix", prefix, *channel, package], check=True)
    return shutil.which(name, path=folders)


def _create_model(program: str, environment: dict[str, str]) -> None:
    if subprocess.run([program, "show", NAME], env=environment, capture_output=True).returncode == 0:
        return
    from huggingface_hub import hf_hub_download

    weights = _STORE / "weights"
    for file in FILES:
        hf_hub_download(WEIGHTS, file, local_dir=weights)
    # Two threads that compete with other tests are far slower than one.
    (_STORE / "Modelfile").write_text("FROM ./weights\nPARAMETER num_thread 1\n")
    command = [program, "create", NAME, "--quantize", "q8_0", "--file", "Modelfile"]
    subprocess.run(command, cwd=_STORE, env=environment, check=True)
    shutil.rmtree(weights)


if __name__ == "__main__":
    with serving() as served:
        input(f"The model {served.name} is at {served.url}. Press Enter to stop.\n")
