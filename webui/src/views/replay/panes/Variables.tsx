import { useEffect, useState } from "preact/hooks";
import { DataTable } from "../../../parts/DataTable";
import { Icon } from "../../../parts/Icon";
import type { Moment, Variable } from "../../../protocol";
import { connection, send } from "../../../state/backend";
import { tall } from "../../../state/screen";
import { addWatch } from "../state";

const DOUBT = "Code that was not recorded may have changed this value.";

export function Variables({ moment }: { moment: Moment }) {
  const { state, depth, code, first_line: first } = moment;
  if (!state.variables.length) return <p class="muted">There are no variables yet.</p>;
  // A dock has room for a few, so those of the current line come first, its last name foremost.
  const words: string[] = code[(state.stack[depth]?.line ?? 0) - first]?.match(/[\p{L}\d_]+/gu) ?? [];
  const rank = ({ name }: Variable) => (name === "return" ? Infinity : words.lastIndexOf(name));
  const sorted = tall.value ? state.variables : [...state.variables].sort((a, b) => rank(b) - rank(a));
  return <Rows variables={sorted} moment={moment} />;
}

function Rows({ variables, moment }: { variables: Variable[]; moment: Moment }) {
  return (
    <ul class="entries variables">
      {variables.map((one) => (
        <Row key={one.name} variable={one} moment={moment} />
      ))}
    </ul>
  );
}

function Row({ variable, moment }: { variable: Variable; moment: Moment }) {
  const { name, text, type, table, has_parts: hasParts } = variable;
  const [open, setOpen] = useState(false);
  const isInFunction = moment.state.stack[moment.depth]?.function !== "<module>";
  return (
    <li>
      <div class="entry">
        {hasParts || table ? (
          <button class="fold name" aria-expanded={open} onClick={() => setOpen(!open)}>
            <Icon name="chevron" />
            {name}
          </button>
        ) : (
          <span class="name plain">{name}</span>
        )}
        <span class="value clipped" title={text}>
          {text}
        </span>
        <span class="kind muted">{[variable.is_global && isInFunction && "global", !text.startsWith(type) && type].filter(Boolean).join(" ")}</span>
        {variable.may_have_changed && (
          <span class="badge" title={DOUBT}>
            may have changed
          </span>
        )}
        <span class="asks">
          <button class="link" aria-label={`Watch ${name}`} onClick={() => addWatch(name)}>
            Watch
          </button>
          <button class="link" onClick={() => void send({ type: "seek_origin", expression: name })}>
            Where<span class="in-full"> did this come</span> from?<span class="unseen"> ({name})</span>
          </button>
        </span>
      </div>
      {open && (table ? <DataTable table={table} label={name} /> : hasParts && <Parts expression={name} moment={moment} />)}
    </li>
  );
}

function Parts({ expression, moment }: { expression: string; moment: Moment }) {
  const [parts, setParts] = useState<Variable[]>([]);
  useEffect(() => {
    let isWanted = true;
    void connection.request({ type: "read_parts", expression }).then(({ spot }) => isWanted && setParts(spot?.parts ?? []));
    return () => void (isWanted = false);
  }, [expression, moment]);
  return <Rows variables={parts} moment={moment} />;
}
