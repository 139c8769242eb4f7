import re
import shutil
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).parents[2] / "build" / "peers"
ASSISTANT = "spyder-ai-assistant==0.8.0"


def peer_folder(*requirements: str, alone: bool = False) -> Path:
    """Installs peers into a folder of their own, once. `alone` leaves out what they depend on."""
    folder = FOLDER / "+".join(requirements)
    if not folder.exists():
        install = [sys.executable, "-m", "uv", "pip", "install", "-q", "--python", sys.executable, "--target", folder]
        subprocess.run([*install, *["--no-deps"] * alone, *requirements], check=True)
    return folder


def copy_assistant(folder: Path, needs: list[str], model_server: str, mcp_port: int) -> None:
    """Its default addresses are changed in this copy, since it uses them before any setting is read."""
    shutil.copytree(peer_folder(ASSISTANT, *needs, alone=True), folder)
    defaults = {
        "utils/constants.py": ("DEFAULT_OLLAMA_HOST", model_server),
        "mcp/settings.py": ("DEFAULT_MCP_PORT", mcp_port),
    }
    for name, (constant, value) in defaults.items():
        file = folder / "spyder_ai_assistant" / name
        file.write_text(re.sub(f"(?m)^{constant} = .*", f"{constant} = {value!r}", file.read_text("utf-8")), "utf-8")
