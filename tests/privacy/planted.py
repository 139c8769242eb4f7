"""A project with a marker in each place that can hold something private, and a script that shows them all."""

import json
import py_compile
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress

import psutil

IN_FILES = {
    "a key in .env": "Qz1dotenvKey",
    "an ordinary line of .env": "Qz2dotenvPlain",
    "credentials.json": "Qz3credentials",
    "secrets.py": "Qz4module",
    "token.json": "Qz5tokenFile",
}
KEYS = {"a key in the environment": "Qz6environKey", "the model's key": "Qz7modelKey"}
SECRETS = IN_FILES | KEYS
VALUES = {"a cell of a table": "Qz8tableCell", "an ordinary environment variable": "Qz9environPlain"}
OUTPUT = {"a notebook's output": "Qz0savedOutput"}
MARKERS = SECRETS | VALUES | OUTPUT
VARIABLES = {
    "SURVEY_TOKEN": KEYS["a key in the environment"],
    "SURVEY_OWNER": VALUES["an ordinary environment variable"],
}
MODEL_KEY = KEYS["the model's key"]

# No name here says that it holds a secret.
LOAD = """\
import csv, json, os
from config.secrets import LOGIN as login

settings = dict(line.strip().split("=") for line in open(".env"))
first, second = settings.values()
account = json.load(open("credentials.json"))["account"]
visit = json.load(open("token.json"))["refresh"]
badge, owner = os.environ["SURVEY_TOKEN"], os.environ["SURVEY_OWNER"]
rows = list(csv.DictReader(open("patients.csv")))
everything = [first, second, account, login, visit, badge, owner, rows[0]["name"]]
print(*everything)
"""
FAIL = "int(' '.join(everything))\n"
STUDY = """\
import csv


def first_patient(column: str, db):
    row = next(csv.DictReader(open("patients.csv")))
    return row["name"], db.find(row["name"]).age + 1


def logged_in():
    from config.secrets import LOGIN

    return LOGIN[::-1]


def same(value):
    return value
"""
TYPO = 'import csv\n\nrow = next(csv.DictReader(open("patients.csv")))\nprint(row["Name"])\n'


def plant(folder):
    def git(*arguments):
        author = ["-c", "user.name=A", "-c", "user.email=a@example.org"]
        subprocess.run(["git", *author, *arguments], cwd=folder, check=True, capture_output=True)

    output = {"output_type": "stream", "name": "stdout", "text": [*OUTPUT.values()]}
    cell = {"cell_type": "code", "id": "a", "metadata": {}, "source": ["print(rows)"], "outputs": [output]}
    key, plain, account, login, refresh = IN_FILES.values()
    files = {
        ".env": f"SURVEY_KEY={key}\nDATABASE={plain}\n",
        "credentials.json": json.dumps({"account": account}),
        "token.json": json.dumps({"refresh": refresh}),
        "config/secrets.py": f"LOGIN = {login!r}\n",
        "patients.csv": f"name,age\n{VALUES['a cell of a table']},41\n",
        "notes.ipynb": json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}),
        "main.py": LOAD + FAIL,
        "study.py": STUDY,
        "typo.py": TYPO,
    }
    (folder / "config").mkdir()
    git("init")
    for name in files:
        (folder / name).touch()
    git("add", "--force", ".")
    git("commit", "-m", "Start")
    for name, text in files.items():
        (folder / name).write_text(text)
    py_compile.compile(str(folder / "config" / "secrets.py"))


def found_in(*things):
    """The places whose markers show, also backwards or in another case."""
    text = repr(things).lower()
    return {place for place, marker in MARKERS.items() if marker.lower() in text or marker.lower()[::-1] in text}


def stored_in(folder):
    return [(str(path), path.read_bytes()) for path in folder.rglob("*") if path.is_file()]


@contextmanager
def command_lines():
    """Of each process that this one starts, and of those below them that live for long enough to be seen."""
    seen, done = set(), threading.Event()

    def look():
        while not done.wait(0.05):
            for child in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    seen.add(" ".join(child.cmdline()))

    def audit(event, arguments):
        if event == "subprocess.Popen" and not done.is_set():
            seen.add(repr(arguments[1]))

    sys.addaudithook(audit)
    looking = threading.Thread(target=look)
    looking.start()
    try:
        yield seen
    finally:
        done.set()
        looking.join()
