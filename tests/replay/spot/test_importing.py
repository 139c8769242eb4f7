import sys

import pytest

pytestmark = pytest.mark.asyncio(loop_scope="module")

BASE = "def base():\n    return 7"


def using(line):
    return f"{line}\ndef f():\n    return base()"


@pytest.mark.parametrize(
    ("file", "line", "others", "module"),
    [
        ("app/core/m.py", "from ..util import base", ["app/__init__", "app/core/__init__", "app/util"], "app.core.m"),
        ("app/core/m.py", "from ..util import base", ["app/util"], "app.core.m"),
        ("app/core/m.py", "from app.util import base", ["app/util"], "m"),
        ("src/app/m.py", "from app.util import base", ["src/app/__init__", "src/app/util"], "app.m"),
        ("src/app/m.py", "from .util import base", ["src/app/util"], "app.m"),
        ("scripts/01 load.py", "from app import base", ["src/app/__init__"], "01 load"),
        ("services/api/jobs/m.py", "from shared.util import base", ["services/api/shared/util"], "m"),
        ("app/m.py", "from util import base", ["app/__init__", "app/util"], "app.m"),
        ("app/__init__.py", "from .util import base", ["app/util"], "app"),
        ("random.py", "from util import base", ["util"], "random"),
        ("os.py", "from util import base", ["util"], "os"),
    ],
)
async def test_layouts(project, file, line, others, module):
    project.write({f"{name}.py": BASE for name in others})
    result = await project.run(using(line), file=file)
    assert (result.value, result.call.module, result.steps) == ("7", module, 2), result


async def test_extra_paths_dotenv_and_unsaved_buffers(project):
    project.write({"one/a.py": BASE, "two/b.py": "", ".env": "KEY=1\nexport PYTHONPATH='${PYTHONPATH}:./one'\n"})
    text = "import a, b\ndef f():\n    return a.base(), b.unsaved"
    texts = {str(project.folder / "two" / "b.py"): "unsaved = 8"}
    assert await project.value(text, texts=texts, extra_paths=["two"]) == "(7, 8)"


async def test_a_failed_import_names_its_reason_and_the_interpreter(project):
    result = await project.run("import no_such_library\ndef f(): pass")
    assert (result.outcome, result.error.type, result.error.line) == ("import_failed", "ModuleNotFoundError", 1)
    assert "no_such_library" in result.reason and sys.executable in result.reason


WORK = "\nprint('work')\nraise SystemExit('the script ran')\n"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("%matplotlib inline\nG = 9\nK = G * 2\ndata = open('absent')\ndef f(): return K", "18"),
        ("T = {}\nfor i in range(3):\n    T[i] = i\ndef g(): return T\ndef f(): return g()", "{0: 0, 1: 1, 2: 2}"),
        ("seen = []\ndef f():\n    seen.append(1)\n    return seen\nfor _ in range(9):\n    f()", "[1]"),
        ("N = 2\ndef f(): return N\ndef train(n): print('work')\ntrain(N)", "2"),
        (
            "R = {}\ndef add(g):\n    R[g.__name__] = g\n    return g\n@add\ndef a(): pass\ndef f(): return [*R]",
            "['a']",
        ),
        ("def f(): return N\nif __name__ == '__main__':\n    N = 4\n    print(f())", "4"),
        ("def setup():\n    global N\n    N = 3\nsetup()\ndef f(): return N", "3"),
        ("def setup():\n    global N\n    N = 3\ndef f(): return N\nif __name__ == '__main__':\n    setup()", "3"),
        ("N = 1\ndef f(): return N\nif __name__ == '__main__':\n    N = 4", "1"),
        ("try:\n    import nothing as m\nexcept ImportError:\n    m = None\ndef f(): return m", "None"),
        (
            "import random\ndef f(): return random.choice([1])\ndef go():\n    random.seed(1)\n    print('work')\ngo()",
            "1",
        ),
        ("from os import path\ndef f(): return path.sep in '/\\\\'\nx = print('work')\npath.exists(str(x))", "True"),
        ("import math\nmath.extra = 3\ndef f(): return math.extra", "3"),
        ("N = int('3')\ndef f(): return eval('N')", "3"),
        ("x = open('absent')\ndef show(data=x): pass\ndef f(): return 1", "1"),
        ("import sys\nsys.path.append('lib')\nfrom far import *\ndef f(): return base()", "7"),
        (
            "import functools\n@functools.singledispatch\ndef f(x=1): return 0\n@f.register\ndef _(x: int): return 1\n"
            "def g(): return f(1)",
            "1",
        ),
        (
            "import argparse\np = argparse.ArgumentParser()\np.add_argument('-n', default=5)\nargs = p.parse_args()\n"
            "def f(): return args.n",
            "5",
        ),
    ],
)
async def test_a_script_runs_only_what_the_function_needs(project, text, value):
    project.write({"lib/far.py": BASE})
    result = await project.run(text + WORK, "g" if "singledispatch" in text else "f")
    assert (result.value, result.output) == (value, ""), result
    assert result.call.skipped_lines


async def test_what_its_package_imports_from_it_is_made(project):
    project.write({"app/__init__.py": "from .m import f, TABLE"})
    assert await project.value("TABLE = dict(a=1)\ndef f(): return 1" + WORK, file="app/m.py") == "1"


async def test_a_failing_line_that_the_function_does_not_need_is_skipped(project):
    failing = "rates['Mass']\nx = rates['Mass']\ny = 1 / 0\nz = undefined\na, b = 1, 2, 3\n"
    assert (
        await project.value(f"def f(): return eval('Pair')\nrates = {{'mass': 1}}\nPair = tuple[int]\n{failing}")
        == "tuple[int]"
    )
