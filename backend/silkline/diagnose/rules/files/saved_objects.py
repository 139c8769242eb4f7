"""Pickles and NumPy's own files."""

import ast

from silkline.diagnose.calls import called_name
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.respelling import nearest, string_respellings
from silkline.diagnose.rules.files.formats import failed_reader
from silkline.diagnose.rules.files.sources import (
    path_argument,
    path_value,
)
from silkline.diagnose.spelling import near_misses
from silkline.diagnose.wording import code, listing, shown


@rule("ValueError", library="numpy")
def saved_objects_need_pickle(case: Case) -> Finding | None:
    """An .npy file of Python objects, which `np.load` refuses by default."""
    node = case.node
    call = (
        case.origins.upstream_call(node, "load")
        if isinstance(node, ast.expr) and case.match("Object arrays cannot")
        else None
    )
    if call is None:
        return None
    return Finding(
        f"{case.quote(call.args[0]) if call.args else 'The file'} holds Python objects, not plain numbers",
        "A dictionary, a ragged list or mixed values were saved, which NumPy stores as a pickle. "
        "Loading one can run code, so pass "
        "`allow_pickle=True` only if you trust the file. A saved dictionary then needs `.item()`.",
        [
            Repair(
                "Allow pickled objects",
                case.edit.set_keyword(call, "allow_pickle", "True"),
                choice="" if _saves(case, call) else "Loading a pickle can run code. Do so only if you trust the file.",
            )
        ],
        call,
    )


def _saves(case: Case, load: ast.Call) -> bool:
    """Whether the same code wrote the file."""
    calls = case.program.beside(load, ast.Call)
    paths = [path_value(case, path_argument(case, one)) for one in calls if called_name(one).startswith("save")]
    return any(path and (path_value(case, path_argument(case, load)) or "").startswith(path) for path in paths)


@rule("KeyError", "AttributeError", "TypeError", library="numpy")
def npz_archive_member(case: Case) -> Finding | None:
    """An .npz archive that is used as an array, or asked for a name that it does not hold."""
    node = case.node
    archive = (
        node.value
        if isinstance(node, ast.Subscript | ast.Attribute)
        else node.left
        if isinstance(node, ast.BinOp)
        else None
    )
    names = case.inspect("npz_names", archive) if archive and case.match("NpzFile|archive") else None
    if not names or archive is None:
        return None
    held = f"It holds {listing([shown(one) for one in names])}."
    key = case.constant(node.slice) if isinstance(node, ast.Subscript) else None
    if isinstance(node, ast.Subscript) and isinstance(key, str):
        misses = near_misses(key, names)
        repairs = string_respellings(case, node.slice, key, misses)
        remedy = nearest("The name", key, misses) if misses else "Use one of those names."
        if names[0] == "arr_0":
            remedy = f"Arrays that `np.savez` gets without a keyword are numbered. Save with `{key}=...` to name one."
            saving = next(
                (one for one in case.program.beside(node, ast.Call) if called_name(one).startswith("savez")),
                None,
            )
            if saving and all(isinstance(one, ast.Name) for one in saving.args[1:]):
                repairs = [
                    Repair(
                        "Save the arrays by name",
                        *(case.edit.replace(one, "{0}={0}".format(ast.unparse(one))) for one in saving.args[1:]),
                    )
                ]
        return Finding(f"The archive {case.quote(archive)} has no array {shown(key)}", f"{held} {remedy}", repairs)
    if isinstance(node, ast.Attribute) and node.attr in names:
        names, archive = [node.attr], node
        better = f"{case.program.text(node.value)}[{case.edit.literal(node.attr, node)}]"
        return Finding(
            f"{case.quote(node.value)} is an .npz archive",
            f"{held} Take one out with {code(better)}.",
            [Repair(f"Use {code(better)}", case.edit.replace(node, better))],
        )
    maker = case.origins.maker(archive)
    choice = "Check which array you meant." * (len(names) > 1)
    return Finding(
        f"{case.quote(archive)} is an .npz archive of named arrays, not an array",
        f"{held} Take one out by name: {code(f'{case.program.text(archive)}[{names[0]!r}]')}.",
        [
            Repair(
                f"Use {shown(one)}",
                case.edit.append(maker if len(names) == 1 else archive, f"[{case.edit.literal(one, archive)}]"),
                choice=choice,
            )
            for one in names[:3]
        ],
        maker,
    )


@rule("EOFError", "UnpicklingError")
def pickle_ends_early(case: Case) -> Finding | None:
    """A pickle file that is cut short, or from which more objects are loaded than were saved."""
    found = failed_reader(case) if case.match("Ran out of input|truncated") else None
    if found is None:
        return None
    file = found[2]
    if case.error.type == "EOFError" and case.program.enclosing(found[0], ast.For, ast.While):
        return Finding(
            f"Every object in {file.name} has been loaded",
            "Each `load` reads what one `dump` wrote, and the loop asks for more than were saved. Stop at `EOFError`, "
            "or save one list.",
            confidence="likely",
        )
    return Finding(
        f"{file.name} is cut short at {file.size:,} bytes",
        "It was not written to the end, or its writer was not closed. Save it again inside a `with` block.",
    )


@rule("AttributeError", "ModuleNotFoundError")
def pickled_class_is_missing(case: Case) -> Finding | None:
    """A pickle of a class that is not defined where it is loaded."""
    found = failed_reader(case)
    named = case.match(r"(?:Can't get attribute|No module named|has no attribute) '([\w.]+)'")
    if found is None or named is None or found[2].format not in ("pickle", "torch"):
        return None
    return Finding(
        f"{found[2].name} refers to {code(named[1])}, which does not exist here",
        "A pickle stores only the name of a class, not its code. Define or import it before loading, "
        "under the name and library version that it had when it was saved.",
    )
