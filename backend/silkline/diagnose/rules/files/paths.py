"""Paths that lead to no file, though the file exists. The surest explanations come first."""

import ast
import os
import re

from rapidfuzz.distance import OSA

from silkline.diagnose.calls import called_name, receiver
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair
from silkline.diagnose.respelling import ONLY_A_GUESS, nearest
from silkline.diagnose.rules.files.missing import WHICH_FILE, Missing, folder_words, holding, joined, path_rule
from silkline.diagnose.rules.files.sources import path_value
from silkline.diagnose.spelling import is_clear, near_misses
from silkline.diagnose.wording import code, count, listing, shown
from silkline.protocol.remote import kernel_path

_SET_ASIDE = re.compile(r"(?<![a-z])(old|backups?|archived?|bak|trash|previous)(?![a-z]).*/", re.IGNORECASE)
_ALIKE_EXTENSIONS = [
    {".csv", ".txt", ".dat"}, {".jpg", ".jpeg", ".png", ".tif", ".tiff"}, {".yml", ".yaml"}, {".xls", ".xlsx"},
    {".pkl", ".pickle", ".p"}, {".h5", ".hdf5"}, {".pt", ".pth"}, {".htm", ".html"},
]  # fmt: skip


@path_rule()
def wrong_file_extension(case: Case, missing: Missing) -> Finding | None:
    """A file that exists with another extension, a doubled one, or one that the path leaves out."""
    gap = case.inspect("first_missing_part", path=missing.path)
    if gap is None or gap["part"] != missing.name:
        return None
    stem, extension = os.path.splitext(missing.name)
    names = [
        one for one in gap["names"] if os.path.splitext(one)[0] in (stem, missing.name) and not one.endswith(".py")
    ]
    if not names or _same_name_elsewhere(case, missing):
        return None
    pair = {extension.lower(), os.path.splitext(names[0])[1].lower()}
    is_alike = (
        len(pair) == 1
        or names[0] == stem
        or names[0].startswith(missing.name + ".")
        or any(pair <= kind for kind in _ALIKE_EXTENSIONS)
    )
    choice = "" if len(names) == 1 and is_alike else WHICH_FILE
    return Finding(
        f"There is no {code(missing.name)}, but there is {listing([code(one) for one in names])}",
        f"Only the extension differs, in {folder_words(missing.folder)}. Use the full, real name"
        + ("." if is_alike else ", and the reader for that format."),
        [one for name in names for one in missing.repairs(missing.path.removesuffix(missing.name) + name, choice)],
        missing.origin,
    )


@path_rule()
def file_is_beside_the_script(case: Case, missing: Missing) -> Finding | None:
    """A relative path that is right from the script's folder, but not from the working folder."""
    script = kernel_path(case.program.source_of(missing.node)) if missing.node else None
    if not script or missing.node is None or not case.evidence.environment:
        return None
    if not missing.exists(actual := os.path.join(os.path.dirname(script), missing.path)):
        return None
    moves = [one for one in case.program.nodes(script, ast.Call) if called_name(one) == "chdir"]
    moved = f", since {case.quote(moves[-1])} on {case.where(moves[-1])}" if moves else ""
    return Finding(
        f"{code(missing.path)} is beside the script, but the working folder is another",
        f"A relative path starts from the working directory, which is {code(case.evidence.environment.cwd)}{moved}. "
        f"The file is {code(actual)}. Build the path from the script's folder, `os.path.dirname(__file__)`.",
        [Repair("Start from the script's folder", *joined(case, "os.path.dirname(__file__)", missing.node))],
        moves[-1] if moves else missing.origin,
    )


@path_rule()
def file_is_in_another_folder(case: Case, missing: Missing) -> Finding | None:
    """A file that exists under the same name in another folder."""
    found = _same_name_elsewhere(case, missing)
    gap = case.inspect("first_missing_part", path=missing.path)
    if not found or (gap and gap["part"] != missing.name and is_clear(near_misses(gap["part"], gap["names"]))):
        return None
    found = [one for one in found if one.endswith(f"/{missing.path}")] or found
    # A folder with files of the same kind in it was meant, and a namesake in a sibling folder is other data.
    extension = os.path.splitext(missing.name)[1]
    is_sibling = missing.folder and os.path.dirname(missing.folder) == os.path.dirname(os.path.dirname(found[0]))
    is_in_use = (
        is_sibling
        and "/" in found[0]
        and (gap["part"] != missing.name or any(one.endswith(extension) for one in gap["names"]))
    )
    is_computed = not any(str(one.value).startswith(missing.folder) for one in missing.literals)
    is_open = (
        len(found) > 1
        or bool(_SET_ASIDE.search(found[0]))
        or (is_in_use and (gap["part"] == missing.name or is_computed or re.search(r"\d", missing.folder)))
    )
    return Finding(
        f"{code(missing.name)} is not in {folder_words(missing.folder)}",
        f"It exists as {listing([code(one) for one in found], 4)}. "
        + (
            f"There is no folder {code(missing.folder)} on this computer. "
            if missing.folder and gap["part"] != missing.name
            else ""
        )
        + (
            f"That may be other data: {folder_words(gap['folder'])} {holding(gap['names'])}."
            if is_in_use and is_open
            else "Use that path; a relative one starts from the working directory."
        ),
        [one for path in found[:3] for one in missing.repairs(path, WHICH_FILE if is_open else "")],
        missing.origin,
        "likely" if is_open else "certain",
    )


def _same_name_elsewhere(case: Case, missing: Missing) -> list[str]:
    below = [one for one in case.inspect("paths_below", folder=".") or [] if os.path.basename(one) == missing.name]
    above = [f"{up}/{rest}" for up in ("..", "../..") for rest in (missing.path, f"data/{missing.name}")]
    return below or missing.exists(*above)[:1]


@path_rule()
def numbered_file_is_absent(case: Case, missing: Missing) -> Finding | None:
    """A file of a numbered series that is missing, numbered from another start, or padded with zeros."""
    gap = case.inspect("first_missing_part", path=missing.path)
    number = re.fullmatch(r"(.*?)(\d+)(\D*|\.\w+)", gap["part"]) if gap else None
    if number is None or missing.node is None:
        return None
    series = re.compile(rf"{re.escape(number[1])}(\d+){re.escape(number[3])}")
    names = {int(found[1]): found for name in gap["names"] if (found := series.fullmatch(name))}
    inputs = list(case.origins.upstream(missing.node))
    wanted, repairs = int(number[2]), []
    if wanted in names:
        slot = next(
            (one for one in inputs if isinstance(one, ast.FormattedValue) and case.constant(one.value) == wanted), None
        )
        whole, spec = slot and case.program.parent(slot), f":0{len(names[wanted][1])}d"
        if slot and isinstance(whole, ast.JoinedStr):
            inner = ast.unparse(slot.value)
            text = re.sub(rf"\{{{re.escape(inner)}(:\w+)?\}}", lambda _: f"{{{inner}{spec}}}", case.program.text(whole))
            repairs = [Repair("Pad the number as the files do", case.edit.replace(whole, text))]
        return Finding(
            f"The file is {code(names[wanted][0])}, not {code(gap['part'])}",
            f"The names differ in the leading zeros that pad the number. Format it with `{{n{spec}}}`.",
            repairs or missing.repairs(missing.path.replace(gap["part"], names[wanted][0])),
            missing.origin,
        )
    loop = case.origins.upstream_call(missing.node, "range")
    if len(names) < (1 if loop else 2):
        return None
    low, high = min(names), max(names)
    is_whole = high - low + 1 == len(names)
    remedy = "Restore that file, or loop over the files that exist with `sorted(glob.glob(...))`."
    if loop and is_whole and len(loop.args) < 3:
        span, bounds = case.value(loop), f"range({low}, {high + 1})"
        choice = "" if span and span.length == len(names) else "It reads fewer or more files than the loop asked for."
        repairs = [Repair(f"Loop over {code(bounds)}", case.edit.replace(loop, bounds), choice=choice)]
        remedy = f"The number comes from {case.quote(loop)} on {case.where(loop)}; {code(bounds)} matches the files."
    return Finding(
        f"There is no {code(gap['part'])}: "
        f"the files are numbered from {low} to {high}{'' if is_whole else ', with a gap'}",
        f"There {'is' if len(names) == 1 else 'are'} {count(len(names), 'such file')} in "
        f"{folder_words(gap['folder'])}: "
        f"{listing([code(names[one][0]) for one in sorted(names)])}. {remedy}",
        repairs,
        loop or missing.origin,
    )


@path_rule(output=None)
def misspelt_path(case: Case, missing: Missing) -> Finding | None:
    """A file or folder whose name is nearly right."""
    gap = case.inspect("first_missing_part", path=missing.path)
    misses = near_misses(gap["part"], [one for one in gap["names"] if not one.endswith(".py")]) if gap else []
    if not misses or (missing.is_output and (not is_clear(misses) or gap["part"] == missing.name)):
        return None
    is_sure = is_clear(misses) and (
        misses[0].closeness == "same" or not _is_another_file(case, gap["part"], misses[0].name)
    )
    choice = "" if is_sure else ONLY_A_GUESS
    start = len(gap["folder"])
    paths = [missing.path[:start] + missing.path[start:].replace(gap["part"], one.name, 1) for one in misses]
    return Finding(
        f"There is no {shown(gap['part'])} in {folder_words(gap['folder'])}",
        f"{nearest('The name', gap['part'], misses)} Use that spelling."
        if is_sure
        else f"That folder {holding(gap['names'])}. The nearest name is {shown(misses[0].name)}, "
        "which may be another file. Use a name that exists, or restore the missing file.",
        _recased(case, missing, gap["part"], misses[0].name)
        or [one for path in paths for one in missing.repairs(path, choice)],
        next((one for one in missing.literals if gap["part"] in str(one.value)), missing.origin),
        "certain" if is_sure else "likely",
    )


def _recased(case: Case, missing: Missing, typed: str, actual: str) -> list[Repair]:
    """For a loop's word that all the files have in another case. The word itself may be a label, so it stays."""
    for name in ast.walk(missing.origin) if missing.origin else ():
        binding = case.origins.binding(name)
        word = case.constant(name) if binding and binding.how in ("looped", "parameter") else None
        for method in ("lower", "upper", "capitalize") if isinstance(word, str) else ():
            if isinstance(name, ast.Name) and typed.replace(str(word), getattr(word, method)()) == actual:
                return [Repair(f"Use `.{method}()`", case.edit.append(name, f".{method}()"))]
    return []


def _is_another_file(case: Case, typed: str, actual: str) -> bool:
    """`june` and `july` are two letters apart, and a name that the code also uses is no slip."""
    words = set(re.findall(r"[^\W_]+", actual)) - set(re.findall(r"[^\W_]+", typed))
    strings = [one.value for one in case.program.everywhere(ast.Constant)]
    is_listed = any(one == actual or one in words for one in strings if isinstance(one, str))
    return is_listed or OSA.distance(typed.lower(), actual.lower()) > 1


@path_rule(output=True)
def output_folder_is_missing(case: Case, missing: Missing) -> Finding | None:
    """Saving into a folder that has not been made."""
    call, node = case.call, missing.node
    if not missing.folder or missing.exists(missing.folder) or call is None or node is None:
        return None
    typed = any(
        str(one.value).rstrip("/") == missing.folder or str(one.value).startswith(missing.folder + "/")
        for one in missing.literals
    )
    folder = case.edit.literal(missing.folder, call) if typed else f"os.path.dirname({case.program.text(node)})"
    making = f"os.makedirs({folder}, exist_ok=True)"
    edits = [*case.importing(call, "import os"), case.edit.insert_before(call, making)]
    if called_name(call) == "mkdir" and isinstance(call.func, ast.Attribute):
        is_os = node is not receiver(call)
        making = "os.makedirs" if is_os else "parents=True"
        edits = [case.edit.rename(call.func, "makedirs") if is_os else case.edit.set_keyword(call, "parents", "True")]
    inserted = [
        text
        for one in case.origins.upstream(node)
        if isinstance(one, ast.FormattedValue) and (text := path_value(case, one.value))
    ]
    inserted += [
        text
        for one in ast.walk(missing.origin or node)
        if isinstance(one, ast.Name) and (text := path_value(case, one))
    ]
    # A slash in the middle of a file's name, from a date or a unit, was never meant as a folder.
    slashed = next(
        (
            one
            for one in inserted
            if "/" in one.strip("/")
            and one != missing.path
            and (missing.name.startswith(one.rpartition("/")[2]) and not one.endswith(("/", missing.name)))
        ),
        None,
    )
    if slashed:
        return Finding(
            f"The slash in {shown(slashed)} is read as a folder separator",
            f"It is part of the file name {shown(missing.path)}, so Python looks for a folder {code(missing.folder)}, "
            "which does not exist. Replace it first, with `.replace('/', '-')`.",
            origin=missing.origin,
        )
    return Finding(
        f"The folder {code(missing.folder)} does not exist",
        f"{code(called_name(call))} would create {code(missing.name)}, but not the folders above it. "
        f"Create the directory first, with {code(making)}.",
        [
            Repair(
                "Create the folder",
                *edits,
                choice="The folder is outside the project." if os.path.isabs(missing.folder) and typed else "",
            )
        ],
        missing.origin,
    )


@path_rule(output=None, broad=True)
def file_does_not_exist(case: Case, missing: Missing) -> Finding | None:
    """A path that leads nowhere, with nothing like it nearby."""
    gap, environment = case.inspect("first_missing_part", path=missing.path), case.evidence.environment
    if "://" in missing.path:
        return Finding(
            "The path is a web address",
            "This call opens only files on disk. Download it first, with `urllib.request.urlretrieve`.",
        )
    if gap is None or environment is None:
        return Finding(
            f"There is no {shown(missing.path)}",
            "A relative path starts from the working directory, which may not be the script's folder. "
            "Compare the name with `os.getcwd()` and `os.listdir()`.",
            confidence="likely",
        )
    made = (
        f" The path comes from {case.where(missing.origin)}."
        if missing.origin and missing.origin is not missing.node
        else ""
    )
    return Finding(
        f"There is no {shown(gap['part'])} in {folder_words(gap['folder'])}",
        f"That folder {holding(gap['names'])}. The working directory is {code(environment.cwd)}.{made} "
        "Correct the path, or run the step that creates the file first.",
        origin=missing.origin,
        confidence="likely",
    )
