"""Reading a call: its name, its arguments, and which of them fills which parameter."""

import ast

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


def called_name(node: ast.AST | None) -> str:
    """`mean` for both `mean(x)` and `x.mean()`. Empty for anything else."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""


def is_call_to(node: ast.AST | None, *names: str) -> bool:
    return isinstance(node, ast.Call) and called_name(node) in names


def receiver(node: ast.AST | None) -> ast.expr | None:
    """`x` in `x.mean()`."""
    return node.func.value if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) else None


def argument(call: ast.Call, index: int | None, *keywords: str) -> ast.expr | None:
    """The argument given at this position or under one of these keywords."""
    if index is not None and index < len(call.args):
        return None if any(isinstance(one, ast.Starred) for one in call.args[: index + 1]) else call.args[index]
    return next((keyword.value for keyword in call.keywords if keyword.arg in keywords), None)


def arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def items_of(node: ast.expr) -> list[ast.expr]:
    """For an argument that may be one thing, or a tuple or list of them."""
    return list(node.elts) if isinstance(node, ast.Tuple | ast.List) else [node]


def argument_for(function: Function, parameter: str, call: ast.Call, is_bound: bool) -> ast.expr | None:
    """What the call gives for a parameter, or else its default."""
    positional = [one.arg for one in (*function.args.posonlyargs, *function.args.args)]
    index = positional.index(parameter) - is_bound if parameter in positional else None
    if index == -1:
        return None
    defaults = dict(zip(reversed(positional), reversed(function.args.defaults), strict=False))
    keyword_defaults = dict(zip((one.arg for one in function.args.kwonlyargs), function.args.kw_defaults, strict=True))
    return argument(call, index, parameter) or (defaults | keyword_defaults).get(parameter)
