import "./call-input.css";
import type { JSX } from "preact";
import { asText } from "../wording/format";
import { Diff } from "./Diff";
import { Visible } from "./Visible";

interface Props {
  tool: string;
  input: Record<string, unknown>;
  /** The keys that the caller shows itself. */
  shown?: string[];
  /** What a Write would replace. */
  replaces?: string | null;
  /** How many rows of a diff show at first. */
  firstRows?: number;
}

interface Change {
  before: string;
  after: string;
}

function fragment(edit: unknown): Change | undefined {
  const { old_string: before, new_string: after } = Object(edit);
  if (typeof before !== "string" || typeof after !== "string") return undefined;
  // Whether a fragment ends a line is no part of the change unless the two differ.
  const end = before.endsWith("\n") || after.endsWith("\n") ? "" : "\n";
  return { before: before && before + end, after: after && after + end };
}

/** What the call changes, and the keys that this accounts for. */
function changesOf({ tool, input, replaces }: Props): [Change[], string[]] {
  if (tool === "Write" && typeof input.content === "string") {
    return [[{ before: replaces ?? "", after: input.content }], ["content"]];
  }
  const edits: unknown[] = tool === "Edit" ? [input] : tool === "MultiEdit" ? [input.edits].flat() : [];
  const changes = edits.flatMap((edit) => fragment(edit) ?? []);
  if (changes.length === 0 || changes.length < edits.length) return [[], []];
  const everywhere = edits.some((edit) => Object(edit).replace_all);
  const keys = tool === "Edit" ? ["old_string", "new_string"] : [];
  return [changes, everywhere ? keys : [...keys, "replace_all", "edits"]];
}

/** Every argument of a tool call, with an edit as its diff. */
export function CallInput(props: Props): JSX.Element {
  const [changes, keys] = changesOf(props);
  const hidden = [...(props.shown ?? []), ...keys];
  const rest = Object.entries(props.input).filter(([key]) => !hidden.includes(key));
  return (
    <>
      {changes.map((change, index) => (
        <Diff key={index} {...change} firstRows={props.firstRows} />
      ))}
      {rest.length > 0 && (
        <dl class="arguments mono">
          {rest.map(([key, value]) => (
            <div key={key}>
              <dt>
                <Visible text={key} />
              </dt>
              <dd>
                <Visible text={asText(value)} />
              </dd>
            </div>
          ))}
        </dl>
      )}
    </>
  );
}
