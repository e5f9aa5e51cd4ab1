import "./not-delivered.css";
import { X } from "lucide-preact";
import type { JSX } from "preact";
import { Link, runAddress } from "../browser/routing";
import { IconButton } from "../design/buttons";
import { CopyButton } from "../design/CopyButton";
import { sentenceOf } from "../design/sentenceOf";
import type { HeldMessage } from "../protocol";
import { useHub } from "../service/context";
import { titleOf } from "../wording/format";
import { t } from "../wording/outOfReach";

function sentenceFor({ machine, decision, state, problem }: HeldMessage): string {
  const what = decision ? t.reach.answerHeld(t.requests[decision], machine) : t.reach.messageHeld(machine);
  if (state === "too_late") return t.reach.tooLate(what);
  const why = problem ? ` ${sentenceOf(problem)}` : "";
  return t.reach.refused(what, Boolean(decision)) + why;
}

/** What the hub held for a machine and could not deliver. It stays, on every device, until it is dismissed. */
export function NotDelivered({ all }: { all: HeldMessage[] }): JSX.Element {
  const { held, everywhere } = useHub();
  return (
    <div class="not-delivered">
      {all.map((each) => {
        const { id, run, machine, text } = each;
        const row = everywhere.find(run);
        return (
          <div key={id} class="strip warning">
            <div>
              <p>
                {sentenceFor(each)}{" "}
                <Link href={runAddress({ run, machine, session: null })}>
                  {row ? titleOf(row) : t.reach.seeRun}
                </Link>
              </p>
              {text && <p class="words ellipsis">{text}</p>}
            </div>
            {text && <CopyButton text={text} />}
            <IconButton icon={X} label={t.common.dismiss} onClick={() => held.dismiss(id).catch(() => {})} />
          </div>
        );
      })}
    </div>
  );
}
