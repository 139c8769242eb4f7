"""Finds the functions in a notebook's cells, and lines the cells up as the script that one of them belongs to."""

import ast
import builtins
import os
import re
from dataclasses import replace

from silkline.protocol.cells import Cell, cell_address, split_address
from silkline.protocol.errors import BadInput, NotFound
from silkline.protocol.evidence import Source
from silkline.replay.effects import Effects
from silkline.replay.scope import Scope
from silkline.replay.spot.targets import Notebook, Target, Unparsable, at_line, named, targets_of
from silkline.replay.statements import DEFINITIONS, Statement, parse_cell
from silkline.text.syntax import Definition
from silkline.workspace.notebooks.cells import find_cell
from silkline.workspace.notebooks.naming import cell_label

BUILT_IN = {*dir(builtins), "get_ipython", "display", "fake"}


def targets_in_cells(path: str, cells: list[Cell]) -> list[Target]:
    """To be listed. One that is to be run comes from `find_in_cells`."""
    return _read(path, cells)[0]


def find_in_cells(address: str, cells: list[Cell], qualname: str | None, line: int = 1) -> Target:
    """By name, or else by line, in the cell with this address. With the notebook's path, the last of that name."""
    path, cell_id = split_address(address)
    targets, notebook = _read(path, cells)
    if cell_id is None:
        if not qualname:
            raise BadInput("A notebook's lines are counted within each cell.", "Name the function, or its cell.")
        defining = re.compile(rf"\bdef {re.escape(qualname.rpartition('.')[2])}\(")
        homes = [one.path for one in targets if one.qualname == qualname]
        homes += [one for one in notebook.broken if defining.search(notebook.sources[one].text)]
        address = next((one for one in reversed(notebook.sources) if one in homes), path)
    elif (index := find_cell(cells, cell_id)) is not None and cells[index].kind == "code":
        address = cell_address(path, cells[index].id)
    else:
        raise NotFound(f"{os.path.basename(path)} has no such code cell.", "Put the cursor in the function to run.")
    where = notebook.sources[address].label if address in notebook.sources else path
    if address in notebook.broken:
        raise Unparsable(address, notebook.broken[address])
    targets = [one for one in targets if address in (one.path, path)]
    target = named(targets, qualname, where) if qualname else at_line(targets, line)
    return replace(target, tree=ast.Module(_lined_up(target, notebook), []))


def as_script(target: Target) -> tuple[str, range]:
    """For a reader: a file's text, or a notebook's code up to the end of the cell. And the function's lines in it."""
    above = ""
    for address, text in target.notebook.code.items() if target.notebook else ():
        if address == target.path:
            break
        above += f"{text.rstrip()}\n\n"
    shift = above.count("\n")
    return above + target.text, range(target.lines.start + shift, target.lines.stop + shift)


def scope_of(nodes: list[ast.stmt]) -> Scope:
    """What an older version of a function used must not count as a need of the present one."""
    latest = {node.name: node for node in nodes if isinstance(node, Definition)}
    return Scope([node for node in nodes if latest.get(getattr(node, "name", ""), node) is node], [], set())


def _read(path: str, cells: list[Cell]) -> tuple[list[Target], Notebook]:
    targets, notebook = [], Notebook({}, {}, {}, {})
    for cell in cells:
        if cell.kind != "code":
            continue
        address = cell_address(path, cell.id)
        notebook.sources[address] = Source(name=address, label=cell_label(address), text=cell.text, path=address)
        try:
            notebook.code[address], tree = parse_cell(cell.text)
        except (SyntaxError, ValueError, RecursionError) as error:
            notebook.broken[address] = error if isinstance(error, SyntaxError) else SyntaxError(str(error))
            continue
        notebook.cell_of.update(dict.fromkeys(tree.body, address))
        targets += [replace(one, notebook=notebook) for one in targets_of(address, notebook.code[address], tree)]
    return targets, notebook


def _lined_up(target: Target, notebook: Notebook) -> list[ast.stmt]:
    """The function sees the notebook as it stands at its first use, or else at the end of its own cell.

    Statements further down only make what is still missing then.
    """
    nodes, name = list(notebook.cell_of), target.qualname.partition(".")[0]
    own = next(n for n, node in enumerate(nodes) if node in target.tree.body and target.node in ast.walk(node))
    end = next((n for n in range(own + 1, len(nodes)) if getattr(nodes[n], "name", None) == name), len(nodes))
    scope = scope_of(nodes[:end])
    effects = {node: scope.effects(Statement(range(0), "", [node])) for node in nodes}
    later = range(own + 1, end)
    uses = [n for n in later if name in effects[nodes[n]].reads and not isinstance(nodes[n], DEFINITIONS)]
    horizon = next(iter(uses or [n for n in later if notebook.cell_of[nodes[n]] != target.path]), end)
    made = {one for node in nodes[:horizon] for one in effects[node].binds}
    settled = (made | BUILT_IN) & _reads(scope_of(nodes[:horizon]), target, nodes[horizon:]) | {name}
    rest = [node for node in nodes[horizon:] if settled.isdisjoint(effects[node].writes)]
    return _makers_first(nodes[:horizon] + rest, effects)


def _reads(scope: Scope, target: Target, later: list[ast.stmt]) -> set[str]:
    """The names that the function leads to, also by way of helpers that only a later cell defines."""
    helpers = {node.name: node for node in reversed(later) if isinstance(node, Definition)}
    found: set[str] = set()
    waiting: list[ast.AST] = [*target.classes[:1], target.node]
    for node in waiting:  # grows as helpers are met
        names = [one for one in ast.walk(node) if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Load)]
        new = scope.effects(Statement(range(0), "", [*map(ast.Expr, names)])).reads - found
        found |= new
        waiting += [helpers[one] for one in new & helpers.keys()]
    return found


def _makers_first(nodes: list[ast.stmt], effects: dict[ast.stmt, Effects]) -> list[ast.stmt]:
    """Cells are often run out of order, so a name may be made below the statement that reads it."""
    first = {name: node for node in reversed(nodes) for name in effects[node].binds - BUILT_IN}
    placed: list[ast.stmt] = []
    seen: set[ast.stmt] = set()

    def place(node: ast.stmt) -> None:
        if node not in seen:
            seen.add(node)
            for name in sorted(effects[node].reads & first.keys()):
                place(first[name])
            placed.append(node)

    for node in nodes:
        place(node)
    return placed
