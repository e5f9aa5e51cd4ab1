/** The card of any tool, and the parts that the others share with it. */

import type { JSX } from "preact";
import { useContext } from "preact/hooks";
import { Output } from "../output/Output";
import type { Tool } from "../protocol";
import { CallInput } from "../text/CallInput";
import { t } from "../wording";
import { ThreadSetting } from "./setting";
import { WholeText } from "./WholeText";

export interface BodyProps {
  call: Tool;
}

/** Models and old transcripts can put anything in any field. */
export function stringIn(value: unknown, key: string): string {
  const member = Object(value)[key];
  return typeof member === "string" ? member : "";
}

export function listIn(value: unknown, key: string): unknown[] {
  const member = Object(value)[key];
  return Array.isArray(member) ? member : [];
}

/** The result as it is, for when it cannot be drawn any better. */
export function Result({ call }: BodyProps): JSX.Element | null {
  if (call.result_clipped) return <WholeText call={call} part="result" />;
  return call.result ? (
    <Output text={call.result.replace(/^<tool_use_error>|<\/tool_use_error>$/g, "")} />
  ) : null;
}

/** The result of a card that does not need one. It shows only if the call failed, or a search led to it. */
export function ResultIfNotable({ call }: BodyProps): JSX.Element | null {
  const { found } = useContext(ThreadSetting);
  return call.failed || found?.isIn(call.id, "result") ? <Result call={call} /> : null;
}

export function hasWholeResult(call: Tool): call is Tool & { result: string } {
  return Boolean(call.result) && !call.failed && !call.result_clipped;
}

export function PlainBody({ call }: BodyProps): JSX.Element {
  const isBare = call.result === "" && Object.keys(call.input).length + call.images.length === 0;
  return (
    <>
      <CallInput tool={call.tool} input={call.input} />
      <Result call={call} />
      {isBare && <p class="muted">{t.output.none}</p>}
    </>
  );
}
