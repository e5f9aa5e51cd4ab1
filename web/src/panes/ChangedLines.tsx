import type { JSX } from "preact";
import { LineCounts } from "../design/LineCounts";
import { useRun } from "../service/context";
import { ConflictSign } from "./ConflictSign";

export function ChangedLines(): JSX.Element {
  const { added, removed } = useRun().state.run.value;
  return (
    <>
      <LineCounts added={added} removed={removed} /> <ConflictSign />
    </>
  );
}
