/** The cards of the tools that read, change and search files, and of the shell. */

import type { JSX } from "preact";
import { useContext } from "preact/hooks";
import type { PathTarget } from "../paths/findPaths";
import { LinksPaths, PathLink, withPaths } from "../paths/PathLink";
import type { Tool } from "../protocol";
import { CallInput } from "../text/CallInput";
import { CodeBlock } from "../text/CodeBlock";
import { linesAs } from "../text/diffRows";
import { patchedFiles } from "../text/patch";
import { Visible } from "../text/Visible";
import { t } from "../wording";
import { folderName, relativeTo } from "../wording/format";
import { type BodyProps, hasWholeResult, Result, ResultIfNotable, stringIn } from "./plain";
import { ThreadSetting } from "./setting";

const FITS_IN_HEADING_CHARS = 28;
const WRITTEN_ROWS = 12;
const PATCHED_ROWS = 40;
const NUMBERED = /^ *(\d+)[\t→](.*)$/s;
const MATCH = /^([^:]+):(\d+):(.*)$/s;

/** The file that a call reads or writes, at the line where a reading starts. */
export function fileOf({ text, input: { offset } }: Tool): PathTarget {
  return {
    path: text,
    line: Number.isSafeInteger(offset) && Number(offset) > 1 ? Number(offset) : undefined,
  };
}

function Path({ call }: BodyProps): JSX.Element | null {
  const path = relativeTo(useContext(ThreadSetting).cwd, call.text);
  const isLink = useContext(LinksPaths);
  const isInHeading = path.length <= FITS_IN_HEADING_CHARS;
  if (isInHeading && !(isLink && path)) return null;
  return (
    <p class={isInHeading ? "mono small muted for-keys" : "mono small muted"}>
      <PathLink to={fileOf(call)}>
        <Visible text={path} />
      </PathLink>
    </p>
  );
}

export function ReadBody({ call }: BodyProps): JSX.Element {
  // The CLI can follow the file with a reminder that is meant for the model.
  const text = hasWholeResult(call) ? call.result.replace(/\n+<system-reminder>.*$/s, "") : "";
  const lines = text
    .trimEnd()
    .split("\n")
    .map((line) => NUMBERED.exec(/^ *\d+$/.test(line) ? `${line}\t` : line));
  return (
    <>
      <Path call={call} />
      {lines.every(Boolean) ? (
        <CodeBlock
          code={lines
            .map((line) => line?.[2])
            .join("\n")
            .trimEnd()}
          language={call.text.split(/[./]/).at(-1)}
          firstLine={Number(lines[0]?.[1])}
        />
      ) : (
        <Result call={call} />
      )}
      {call.result === "" && call.images.length === 0 && <p class="muted">{t.output.none}</p>}
    </>
  );
}

export function EditBody({ call }: BodyProps): JSX.Element {
  // If the new text is clipped, no diff is made: the rest of the old text would look removed.
  const replaced = call.input_clipped ? null : (call.replaced ?? null);
  const overwrote = call.tool === "Write" && !call.failed && call.result?.includes("has been updated");
  return (
    <>
      <Path call={call} />
      {overwrote && replaced === null && <p class="muted">{t.thread.replacedUnknown}</p>}
      <CallInput
        tool={call.tool}
        input={call.input}
        shown={["file_path"]}
        replaces={replaced}
        firstRows={call.tool === "Write" ? WRITTEN_ROWS : undefined}
      />
      <ResultIfNotable call={call} />
    </>
  );
}

export function PatchBody({ call }: BodyProps): JSX.Element {
  const { cwd } = useContext(ThreadSetting);
  return (
    <>
      <CallInput tool={call.tool} input={call.input} cwd={cwd} firstRows={PATCHED_ROWS} />
      <ResultIfNotable call={call} />
    </>
  );
}

export function namesPatched({ tool, input, text }: Tool): string {
  const names = patchedFiles(tool, input).map(({ path }) => folderName(path));
  return [...new Set(names)].join(", ") || text;
}

/** Nothing if the text is cut short, since its count would be too. */
export function linesWritten({ input, input_clipped }: Tool): string {
  return input_clipped ? "" : t.thread.lines(linesAs("+", stringIn(input, "content")).length);
}

export function SearchBody({ call }: BodyProps): JSX.Element {
  const { cwd } = useContext(ThreadSetting);
  return (
    <>
      <CallInput tool={call.tool} input={call.input} />
      {hasWholeResult(call) ? (
        <div class="output mono" tabIndex={0}>
          {call.result.split("\n").map((line, index) => {
            const [, path, number, text] = MATCH.exec(line) ?? [];
            return (
              <div key={index}>
                {path && (
                  <span class="muted">
                    <PathLink
                      to={{ path, line: Number(number) || undefined }}
                    >{`${relativeTo(cwd, path)}:${number}`}</PathLink>{" "}
                  </span>
                )}
                {text ?? withPaths(relativeTo(cwd, line))}
              </div>
            );
          })}
        </div>
      ) : (
        <Result call={call} />
      )}
    </>
  );
}

export function ShellBody({ call }: BodyProps): JSX.Element {
  const description = stringIn(call.input, "description");
  return (
    <>
      {description && <p class="muted wrapped">{description}</p>}
      <CodeBlock code={call.text} language="bash" />
      <CallInput tool={call.tool} input={call.input} shown={["command", "description"]} />
      <Result call={call} />
    </>
  );
}
