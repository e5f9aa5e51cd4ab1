import "./prompt-words.css";
import type { JSX } from "preact";
import { withPaths } from "../paths/PathLink";
import { type Report, reportIn, splitConsoleBlocks } from "../service/shellOutput";
import { t } from "../wording";

/** A person's message, in which what came from a shell is drawn as output. */
export function PromptWords({ text }: { text: string }): JSX.Element {
  const report = reportIn(text);
  if (report) return <Ran {...report} />;
  return (
    <>
      {splitConsoleBlocks(text).map((part, index) =>
        index % 2 ? <Printed key={index} text={part} /> : withPaths(part),
      )}
    </>
  );
}

function Ran({ command, output, exitCode }: Report): JSX.Element {
  return (
    <>
      <div class="ran">
        <code>{command}</code>
        <span class={`status ${exitCode ? "failed" : "ready"}`}>{t.output.exit(exitCode)}</span>
      </div>
      {output && <Printed text={output} />}
    </>
  );
}

function Printed({ text }: { text: string }): JSX.Element {
  return (
    <div class="printed" tabIndex={0}>
      <pre>{text}</pre>
    </div>
  );
}
