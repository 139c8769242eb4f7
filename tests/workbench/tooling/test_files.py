import json
import os

import pytest

from silkline.assist.tools.registry import TOOLS, find_tool
from silkline.protocol.errors import BadInput, NotFound, Refused, SilklineError
from silkline.workbench.tooling.context import make_context
from silkline.workspace import search, tree
from tests.workbench.tooling.calls import call, pages, write

CLOSED = [
    ".env", ".ENV", ".env.local", ".envrc", "prod.env.bak", "keys/server.pem", "credentials.json", "id_rsa",
    ".git/config", ".aws/config", ".venv/lib/a.py", "tools/lib/a.py", "conda/lib/a.py", "__pycache__/a.py",
    "node_modules/a.js", ".ipynb_checkpoints/a.py", "secrets/a.txt",
]  # fmt: skip


async def test_closed_files_are_neither_read_listed_nor_searched(parts, project):
    write(project, dict.fromkeys([*CLOSED, "../outside/a.py", "main.py", ".github/ci.yml"], "needle\n"))
    write(project, {"tools/pyvenv.cfg": "", "conda/conda-meta/history": ""})
    links = {"out.py": "../outside/a.py", "out": "../outside", "env.txt": ".env", "lib": "tools/lib", "up": ".."}
    for name, target in (links | {"alias.py": "main.py", "loop": "loop"}).items():
        (project / name).symlink_to(target)
    outside = ["../outside/a.py", "..\\outside\\a.py", str(project.parent / "outside/a.py"), "C:\\a.py"]
    for path in [*CLOSED, *outside, "out.py", "out/a.py", "env.txt", "lib/a.py", "keys/../.env", ".env::$DATA"]:
        with pytest.raises(Refused):
            await call(parts, "read_project_file", path=path)
    for subdir in ("..", "out", ".git", "tools", "lib"):
        with pytest.raises(Refused):
            await call(parts, "list_project_files", subdir=subdir)
    allowed = ["alias.py", "main.py", ".github/ci.yml"]
    assert (await call(parts, "list_project_files")).files == allowed
    assert (await call(parts, "get_project_tree")).entries == allowed
    assert [one.path for one in (await call(parts, "search_project", pattern="needle")).matches] == allowed


async def test_a_home_folder_keeps_its_settings_private(parts, project, monkeypatch):
    monkeypatch.setenv("HOME", str(project))
    parts.home = project / "silkline"
    write(project, dict.fromkeys([".bashrc", "Library/a.txt", "silkline/keys.json", "thesis/fit.py"], "x"))
    assert (await call(parts, "list_project_files")).files == ["thesis/fit.py"]


@pytest.mark.parametrize("path", ["image.png", "blob", "pipe", "folder", "missing.py", "huge.csv", "a\0b", "a" * 300])
async def test_what_is_not_text_gets_a_clear_error(parts, project, path, monkeypatch):
    monkeypatch.setattr(tree, "LARGEST_FILE", 100_000)
    write(project, {"image.png": "x", "blob": b"a\0b", "folder/a.py": "", "huge.csv": "1,2\n" * 30_000})
    os.mkfifo(project / "pipe")
    with pytest.raises(SilklineError):
        await call(parts, "read_project_file", path=path)
    found = await call(parts, "search_project", pattern="a|x|1")
    assert found.total == 0
    assert "huge.csv" in found.note


@pytest.mark.parametrize(
    "data",
    [
        "# coding: latin-1\r\nname = 'Zoë'\r\n".encode("latin-1"),
        "\ufeff# a comment\nname = 'Zoë'\n".encode(),
        "# old Mac\rname = 'Zoë'\r".encode(),
    ],
)
async def test_encodings_and_line_ends_read_as_the_write_path_reads_them(parts, project, data):
    write(project, {"a.py": data})
    context = make_context(parts, None, True)
    assert (await TOOLS["read_project_file"].run(context, {"path": "a.py", "start_line": 2})).text == "name = 'Zoë'\n"
    assert context.files_read == {str(project / "a.py"): await parts.workspace.read(project / "a.py")}
    for pattern in ("ZOË", "^name.*'$"):
        assert [one.line for one in (await call(parts, "search_project", pattern=pattern)).matches] == [2]


@pytest.mark.parametrize("text", ["", "\n", "one\n\ntwo", "short\n" + "long" * 20 + "\n\nend\n", "x" * 14 + "\n"])
async def test_the_pages_of_a_file_add_up_to_it(parts, project, text):
    write(project, {"a.py": text})
    assert "".join(page.text for page in await pages(parts, "read_project_file", path="a.py", max_chars=7)) == text


async def test_lists_and_searches_page_through_everything(parts, project):
    names = [f"data/run_{number:04}.txt" for number in range(2100)]
    write(project, dict.fromkeys(names, "load_plate\nother\nLOAD_PLATE(load_plate)") | {"main.py": ""})
    listed = await pages(parts, "list_project_files", glob="*.txt", max_entries=1000)
    assert [name for page in listed for name in page.files] == names
    found = await pages(parts, "search_project", pattern="load_plate", max_results=2000)
    assert [(one.path, one.line) for page in found for one in page.matches] == [(a, b) for a in names for b in (1, 3)]
    overview = await call(parts, "get_project_tree")
    assert (overview.entries, overview.cut) == (["main.py", "data/ (2100 files)"], True)


@pytest.mark.parametrize(
    ("pattern", "lines"),
    [("load(", [3]), (r"^\s*def ", [3]), (r"load\(", [3]), ("^$", [2]), ("^", [1, 2, 3, 4]), ("rows[0]", [4])],
)
async def test_patterns_as_models_write_them(parts, project, pattern, lines):
    write(project, {"src/a.py": "import os\n\ndef load(rows):\n    return rows[0]\n", "a.md": "def load(\n"})
    found = await call(parts, "search_project", pattern=pattern, glob="src/**/*.py")
    assert [one.line for one in found.matches] == lines


async def test_a_hit_in_a_long_line_is_shown_with_what_is_around_it(parts, project):
    write(project, {"a.py": "x" * 9000 + " needle " + "y" * 9000})
    (match,) = (await call(parts, "search_project", pattern="needle")).matches
    assert " needle " in match.text
    assert len(match.text) < 300


@pytest.mark.parametrize("pattern", ["(a|aa)+$", "((a{1000}){1000}){1000}"])
async def test_a_pathological_pattern_is_stopped(parts, project, monkeypatch, pattern):
    monkeypatch.setattr(search, "PATTERN_SECONDS", 0.1)
    write(project, {"a.py": "a" * 80 + "!"})
    with pytest.raises(BadInput, match="takes too long"):
        await call(parts, "search_project", pattern=pattern)


async def test_a_secret_cannot_be_read_or_spelled_out(parts, project):
    write(project, {"db.py": 'password = "tr0ub4dor"\n'})
    assert "tr0u" not in (await call(parts, "read_project_file", path="db.py", max_chars=17)).text
    assert (await call(parts, "search_project", pattern='password = "tr0')).total == 0
    assert "tr0u" not in (await call(parts, "search_project", pattern="password")).matches[0].text


async def test_data_files_need_the_permission_for_values(parts, project):
    data = ["people.csv", "people.json", "notes.txt", "run.log", "people"]
    write(project, dict.fromkeys([*data, "main.py", "requirements.txt"], "Alice\n"))
    (project / "disguised.py").symlink_to("people.csv")
    for path in [*data, "disguised.py"]:
        with pytest.raises(Refused, match="may hold data"):
            await call(parts, "read_project_file", values=False, path=path)
    found = await call(parts, "search_project", values=False, pattern="Alice")
    assert [one.path for one in found.matches] == ["main.py", "requirements.txt"]
    assert "people.csv" in (await call(parts, "list_project_files", values=False)).files


@pytest.mark.parametrize("arguments", ["{", "[1]", "{}", '{"path": 1, "lines": 2}', '{"path": "a", "max_chars": 0}'])
async def test_bad_arguments_say_what_the_tool_takes(parts, arguments):
    tool = TOOLS["read_project_file"]
    with pytest.raises(BadInput, match="takes: path, start_line"):
        await tool.run(make_context(parts, None, True), arguments)
    assert tool.line(arguments) == "Called `read_project_file`"


def test_the_registry_keeps_the_public_names_and_parameters():
    public = {
        "get_current_file": "", "get_open_files": "", "get_project_tree": "", "get_consoles": "", "git_status": "",
        "list_project_files": "subdir glob max_entries", "read_project_file": "path start_line end_line max_chars",
        "search_project": "pattern glob max_results", "git_diff": "path staged max_chars", "git_log": "max_count path",
        "get_variables": "limit shell_id", "inspect_variable": "name shell_id", "get_traceback": "shell_id",
        "get_console_output": "max_chars shell_id", "diagnose_error": "",
    }  # fmt: skip
    for name, parameters in public.items():
        assert set(parameters.split()) <= set(find_tool(name).spec.parameters["properties"])
    for tool in TOOLS.values():
        assert tool.description
        assert json.dumps(tool.result.model_json_schema(mode="serialization"))
    assert TOOLS["search_project"].line('{"pattern": "load_plate", "glob": null}') == "Searched `load_plate`"
    with pytest.raises(NotFound, match="search_project"):
        find_tool("run_shell")


async def test_damaged_settings_do_not_turn_access_back_on(parts, silkline_home):
    (silkline_home / "settings.json").write_text('{"tools": {"file_access": fal')
    with pytest.raises(Refused, match="turned off"):
        await call(parts, "list_project_files")
