import type { JSX } from "preact";
import { useContext, useState } from "preact/hooks";
import { Output } from "../output/Output";
import { Pager } from "../output/Pager";
import { Reading } from "../output/Reading";
import { call } from "../service/connection";
import { ThreadSetting } from "../thread/setting";
import { t } from "../wording";

interface Props {
  item: string;
  part: "input" | "result";
  /** As much of it as came with the thread. */
  start?: string;
}

/** A text too long to travel with the thread. */
export function WholeText({ item, part, start }: Props): JSX.Element {
  const { session, track } = useContext(ThreadSetting);
  const [reading, setReading] = useState<Reading | undefined>(undefined);

  function begin(): void {
    const command = { type: "read_tool", session: session ?? "", track, item, part } as const;
    const fresh = new Reading((offset, length) => call({ ...command, offset, length }));
    fresh.go(0);
    setReading(fresh);
  }

  const pager = reading && <Pager reading={reading} fileName={`${item}-${part}.txt`} />;
  if (pager && reading.shown.value) return pager;
  return (
    <>
      {start && <Output text={start} />}
      <div class="actions">
        <button type="button" class="button" onClick={begin}>
          {t.thread.readWhole[part]}
        </button>
      </div>
      {pager}
    </>
  );
}
