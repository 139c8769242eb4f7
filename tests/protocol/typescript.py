"""Writes the panel's TypeScript types from the protocol's models. Run it with `npm run generate`."""

import json
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from silkline.protocol.host import HostMessage, HostRequest
from silkline.protocol.messages import Command, Event, Request

TARGET = Path(__file__).parents[2] / "webui" / "src" / "protocol.ts"
HEADER = "// Generated from backend/silkline/protocol by `npm run generate`. Do not edit.\n"
ROOTS = {
    "Command": Command,
    "ServerEvent": Event,
    "Request": Request,
    "HostMessage": HostMessage,
    "HostRequest": HostRequest,
}
SCALARS = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null"}

Schema = dict[str, Any]


def type_of(schema: Schema) -> str:
    match schema:
        case {"$ref": reference}:
            return reference.rpartition("/")[2]
        case {"const": value}:
            return json.dumps(value)
        case {"enum": values}:
            return " | ".join(map(json.dumps, values))
        case {"anyOf": members} | {"oneOf": members}:
            return " | ".join(dict.fromkeys(map(type_of, members)))
        case {"prefixItems": items}:
            return f"[{', '.join(map(type_of, items))}]"
        case {"items": item}:
            inner = type_of(item)
            return f"({inner})[]" if " | " in inner else f"{inner}[]"
        case {"additionalProperties": dict(value)}:
            return f"Record<string, {type_of(value)}>"
        case {"additionalProperties": True}:
            return "Record<string, unknown>"
        case {"type": name} if name in SCALARS:
            return SCALARS[name]
    raise ValueError(f"No TypeScript type for {schema}")


def interface(name: str, schema: Schema) -> str:
    comment = f"/** {schema['description']} */\n" if "description" in schema else ""
    fields = "".join(f"  {field}: {type_of(value)};\n" for field, value in schema["properties"].items())
    return f"{comment}export interface {name} {{\n{fields}}}\n"


def generate() -> str:
    roots, shared = TypeAdapter.json_schemas(
        [(name, "serialization", TypeAdapter(root)) for name, root in ROOTS.items()]
    )
    models = shared["$defs"]
    interfaces = [interface(name, schema) for name, schema in models.items()]
    unions = [f"export type {name} = {type_of(schema)};\n" for (name, _), schema in roots.items() if name not in models]
    return "\n".join([HEADER, *interfaces, *unions])


if __name__ == "__main__":
    TARGET.write_text(generate(), encoding="utf-8", newline="\n")
