import type { JSX } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import type { SliceReader } from "../browser/download";
import { Button } from "../design/buttons";
import { lazy } from "../design/onDemand";
import { Output } from "../output/Output";
import type { Tool } from "../protocol";
import { useService } from "../service/context";
import { Reading } from "../service/Reading";
import { t } from "../wording";
import { asText } from "../wording/format";
import type { Part } from "./passage";
import { ThreadSetting } from "./setting";

const Pager = lazy(async () => (await import("../output/Pager")).Pager);

interface Props {
  call: Tool;
  part: Part;
}

/** A text too long to travel with the thread. */
export function WholeText({ call: { id: item, input, result }, part }: Props): JSX.Element {
  const { call } = useService();
  const { session, track, found } = useContext(ThreadSetting);
  const [reading, setReading] = useState<Reading | undefined>(undefined);

  const command = { type: "read_tool", session: session ?? "", track, item, part } as const;
  const read: SliceReader = (offset, length) => call({ ...command, offset, length });

  function begin(offset: number): void {
    const fresh = new Reading(read);
    fresh.go(offset);
    setReading(fresh);
  }

  useEffect(() => {
    if (!found?.isIn(item, part) || found.isHeldBy(part === "result" ? (result ?? "") : asText(input)))
      return;
    import("./marks")
      .then(({ offsetOf }) => offsetOf(found.marks, read))
      // The button reads it from its start, and tells why if it cannot.
      .then(begin, () => {});
  }, []);

  const pager = reading && <Pager reading={reading} fileName={`${item}-${part}.txt`} />;
  if (pager && reading.shown.value) return pager;
  return (
    <>
      {part === "result" && result && <Output text={result} />}
      <div class="actions">
        <Button label={t.thread.readWhole[part]} onClick={() => begin(0)} />
      </div>
      {pager}
    </>
  );
}
