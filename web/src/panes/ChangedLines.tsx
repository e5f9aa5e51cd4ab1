import type { JSX } from "preact";
import { LineCounts } from "../design/LineCounts";
import { useRun } from "../service/context";

export function ChangedLines(): JSX.Element {
  const { added, removed } = useRun().state.run.value;
  return <LineCounts added={added} removed={removed} />;
}
