import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { RefusalOrConsent } from "../opening/RefusalOrConsent";
import type { Run, Wake } from "../protocol";
import { can } from "../service/capabilities";
import { useService } from "../service/context";
import { useAction } from "../service/useAction";
import { t } from "../wording";

type Way = Omit<Wake, "type" | "run">;

interface Waking {
  wake(way?: Way): void;
  busy: boolean;
  /** Why it did not wake, or the question of consent. */
  refusal: JSX.Element | false;
}

/** Wakes a run under its own id. */
export function useWaking(run: Run): Waking {
  const { call } = useService();
  const action = useAction();
  const last = useRef<Way>({});

  function wake(way: Way = {}): void {
    if (action.busy) return;
    last.current = way;
    action.attempt(() => call({ type: "wake", run: run.run, ...way }), t.ending.resume);
  }

  // A refusal that has become the run's obstacle is not repeated, since the run's card shows it.
  const code = action.failure?.code;
  const refusal = (code === "untrusted" || code !== run.obstacle?.code) && (
    <RefusalOrConsent
      of={action}
      remembered={can(run, "own_trust")}
      onAgree={(agreed) => wake({ ...last.current, trust: true, agreed })}
    />
  );
  return { wake, busy: action.busy, refusal };
}
