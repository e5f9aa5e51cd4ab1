import "./call-input.css";
import type { JSX } from "preact";
import { PathLink } from "../paths/PathLink";
import { t } from "../wording";
import { asText, relativeTo } from "../wording/format";
import { Diff } from "./Diff";
import { fateOf, type PatchedFile, patchedFiles } from "./patch";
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
  /** Paths inside this folder are shortened. */
  cwd?: string | null;
}

interface Change {
  before: string;
  after: string;
}

function fragment(edit: unknown): Change | undefined {
  const { old_string: before, new_string: after } = Object(edit);
  if (typeof before !== "string" || typeof after !== "string") return undefined;
  // A line end is added to both fragments if neither has one, so that the diff does not mark their last lines for
  // that.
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
  const files = patchedFiles(props.tool, props.input);
  const hidden = [...(props.shown ?? []), ...keys, ...(files.length ? ["files"] : [])];
  const rest = Object.entries(props.input).filter(([key]) => !hidden.includes(key));
  return (
    <>
      {changes.map((change, index) => (
        <Diff key={index} {...change} firstRows={props.firstRows} />
      ))}
      {files.map((file, index) => (
        <Patched key={index} file={file} cwd={props.cwd} firstRows={props.firstRows} />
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

function Patched({
  file,
  cwd = null,
  firstRows,
}: { file: PatchedFile } & Pick<Props, "cwd" | "firstRows">): JSX.Element {
  const fate = fateOf(file);
  const path = file.moved_to || file.path;
  const name = (of: string): JSX.Element => <Visible text={relativeTo(cwd, of)} />;
  // A file that only moves has no lines to show.
  const change =
    file.old !== file.new && fragment({ old_string: file.old ?? "", new_string: file.new ?? "" });
  return (
    <>
      <p class={`patched ${fate}-file`}>
        <span class="mono">
          {fate === "moved" && <>{name(file.path)} → </>}
          {fate === "deleted" ? name(path) : <PathLink to={{ path }}>{name(path)}</PathLink>}
        </span>{" "}
        {fate !== "changed" && <span class="tag">{t.thread.fates[fate]}</span>}
      </p>
      {change && <Diff {...change} firstRows={firstRows} />}
    </>
  );
}
