"""Text, keys and columns that are written as if they were variables."""

import ast
import re

from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.rules.names.misspelt import name_misses
from silkline.diagnose.rules.names.uses import call_of, is_unknown, unknown
from silkline.diagnose.spelling import is_clear
from silkline.diagnose.wording import code, shown
from silkline.text.syntax import names_in

MOST_TABLES = 20


ONLY_THE_WORD = "Only if the word itself is meant."
_FILE_ENDINGS = {"csv", "txt", "json", "xlsx", "dat", "tsv", "npy", "png", "pdf", "jpg", "log"}


_TEXT_OPTIONS = {"color", "encoding", "mode", "how", "method", "kind", "cmap", "activation", "loss"}


def _labelled(case: Case, use: ast.Name) -> str:
    """Words for the dictionary or table that is being asked for this name, and has it as a key."""
    asker = next(one for one in case.program.ancestors(use) if not isinstance(one, ast.List | ast.Tuple | ast.keyword))
    match asker:
        case ast.Subscript(value=holder) | ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[holder]):
            pass
        case ast.Call(func=ast.Attribute(value=holder)):
            pass
        case _:
            return ""
    for part in ast.walk(holder):
        value = case.value(part) if isinstance(part, ast.Name | ast.Attribute) and part is not use else None
        if value and use.id in value.keys:
            return f"a {'column' if value.kind == 'frame' else 'key'} of {case.quote(part)}"
    return ""


def _is_twin(case: Case, text: ast.Constant, use: ast.Name) -> bool:
    """The same word as text, where one of the two is tested for. A label such as `print("rate", rate)` is not."""
    is_tested = any(isinstance(case.program.parent(one), ast.Compare) for one in (text, use))
    return text.value == use.id and is_tested and case.program.statement(text) is not case.program.statement(use)


@rule("NameError")
def main_guard_misspelt(case: Case) -> Finding | None:
    """`if _name_ == "_main_"`, with underscores missing."""
    use = unknown(case)
    test = case.program.parent(use) if use else None
    if not isinstance(test, ast.Compare) or not re.fullmatch(r"_*name_* == '?_+main_+'?", ast.unparse(test)):
        return None
    right = f"__name__ == {case.edit.literal('__main__', test)}"
    return Finding(
        "The test for the main script is misspelt",
        f"{case.quote(test)} on {case.where(test)} needs two underscores on each side of both words, and quotes around "
        f"the second: {code(right)}.",
        [Repair(f"Write {code(right)}", case.edit.replace(test, right))],
    )


@rule("NameError")
def column_used_as_variable(case: Case) -> Finding | None:
    """A column or key, used as if it were a variable."""
    use = unknown(case)
    if use is None or call_of(case, use) or case.bindings.anywhere(use.id) or _labelled(case, use):
        return None
    variables = case.inspect("variables", "$frame") or {}
    tables = [name for name, held in variables.items() if held in ("dict", "pandas.DataFrame") and name != "Out"]
    holders = {name: value for name in tables[:MOST_TABLES] if (value := case.value(name)) and use.id in value.keys}
    nearby = [name for name in holders if name in names_in(case.program.statement(use))] or list(holders)
    if not nearby or is_clear(name_misses(case, use)):
        return None
    forms = [f"{name}[{case.edit.literal(use.id, use)}]" for name in nearby]
    role = "column" if holders[nearby[0]].kind == "frame" else "key"
    return Finding(
        f"{code(use.id)} is a {role}, not a variable",
        f"{shown(use.id)} is a {role} of {code(nearby[0])}, and that does not make a variable of the name. On "
        f"{case.where(use)}, write {code(forms[0])}.",
        [Repair(f"Write {code(form)}", case.edit.replace(use, form)) for form in forms],
        confidence="likely",
    )


@rule("NameError")
def text_without_quotes(case: Case) -> Finding | None:
    """A key, column, file name or word that lacks its quotes."""
    use = unknown(case)
    if use is None or call_of(case, use):
        return None
    parent, source = case.program.parent(use), case.program.source_of(use).name
    node: ast.expr = use
    others: list[ast.expr] = []
    labelled, choice = _labelled(case, use), ""
    if isinstance(parent, ast.Attribute):
        if parent.attr not in _FILE_ENDINGS or call_of(case, parent):
            return None
        node, evidence = parent, "It is a file name."
    elif case.bindings.anywhere(use.id) or isinstance(
        parent, ast.BinOp | ast.AugAssign | ast.UnaryOp | ast.FormattedValue
    ):
        return None
    elif labelled:
        evidence = f"{shown(use.id)} is {labelled}."
    elif is_clear(name_misses(case, use)):
        return None
    elif isinstance(parent, ast.keyword) and parent.arg in _TEXT_OPTIONS - {use.id}:
        evidence = "Text is expected there."
    elif isinstance(parent, ast.Dict) and use in parent.keys:
        evidence = "It stands as a dictionary's key."
    elif isinstance(parent, ast.Compare | ast.Call | ast.Assign | ast.keyword | ast.List) and (
        twin := next((one for one in case.program.nodes(source, ast.Constant) if _is_twin(case, one, use)), None)
    ):
        evidence = f"The same word is text on {case.where(twin)}."
    elif isinstance(parent, ast.Compare) and (other := case.value(parent.left)) and other.kind == "str":
        evidence = f"It is compared with {case.quote(parent.left)}, which is the text {code(other.summary)}."
        choice = "" if other.python == use.id else ONLY_THE_WORD
    elif isinstance(parent, ast.List) and all(
        isinstance(one, ast.Name) and is_unknown(case, one) for one in parent.elts
    ):
        evidence = "None of the words in its list is a variable."
        choice = ONLY_THE_WORD
        others = [one for one in parent.elts if one is not use]
    else:
        return None
    text = case.edit.literal(ast.unparse(node), use)
    return Finding(
        f"{case.quote(node)} needs quotes",
        f"Without quotes, {case.where(use)} reads it as a variable, and there is none of that name. {evidence} "
        f"Write it as a string: {code(text)}.",
        [
            Repair(
                f"Write {code(text)}",
                case.edit.replace(node, text),
                *(case.edit.set_value(one, ast.unparse(one)) for one in others),
                choice=choice,
            )
        ],
        confidence="certain" if labelled or node is not use else "likely",
    )
