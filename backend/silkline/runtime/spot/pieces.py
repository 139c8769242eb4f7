"""Prepares a failure's pieces of code for recording, and the functions that were copied from its console."""

from __future__ import annotations

import ast
import os
from collections.abc import Callable
from contextlib import suppress
from types import CodeType, FunctionType
from typing import Any

from .. import capture
from ..recorder.syntax import codes_within
from ..sandboxed import console, execute
from ..sources import is_user_file, without_magics
from .loading import Importer


def prepare(job: dict[str, Any], namespace: dict[str, Any], importer: Importer) -> Callable[[dict[str, Any]], None]:
    """Gives what runs a piece. All are compiled now, so that the recording knows the globals that they start with."""
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if job["interactive"] else 0
    _rewrite_functions(capture.restored_functions, job["texts"], namespace, importer)

    def compiled(piece: dict[str, Any]) -> CodeType:
        name, text = piece["name"], piece["text"]
        if not is_user_file(name):
            return compile(text, name, "exec", dont_inherit=True)
        return importer.compile(text, os.path.normpath(name), namespace, flags)

    codes = {}
    for piece in job["pieces"]:
        execute.remember(piece["name"], piece["text"])
        with suppress(SyntaxError):  # it is raised again in its turn
            codes[id(piece)] = compiled(piece)
    return lambda piece: console.run_code(codes.get(id(piece)) or compiled(piece), namespace, namespace)


def _rewrite_functions(
    functions: list[FunctionType], texts: dict[str, str], namespace: dict[str, Any], importer: Importer
) -> None:
    """One whose source has been edited since the console ran it stays as it is, unrecorded."""
    for source in {function.__code__.co_filename for function in functions} & texts.keys():
        with suppress(SyntaxError):
            text, flags = without_magics(texts[source]), ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
            text = texts[source] if _parses(texts[source]) else text
            plain = {
                _fingerprint(code) for code in codes_within(compile(text, source, "exec", flags, dont_inherit=True))
            }
            rewritten = {_place(code): code for code in codes_within(importer.compile(text, source, namespace, flags))}
            for function in functions:
                code = function.__code__
                twin = rewritten.get(_place(code)) if _fingerprint(code) in plain else None
                if twin and code.co_name != "<lambda>" and twin.co_freevars == code.co_freevars:
                    function.__code__ = twin


def _parses(text: str) -> bool:
    with suppress(SyntaxError):
        return bool(ast.parse(text))
    return False


def _place(code: CodeType) -> tuple[str, str, int]:
    return code.co_filename, code.co_name, code.co_firstlineno


def _fingerprint(code: CodeType) -> object:
    """Bytecode that the same text gives in a cell and in a file differs only in how it calls methods."""
    constants = repr([one for one in code.co_consts if type(one) is not CodeType])
    return _place(code), code.co_names, code.co_varnames, constants
