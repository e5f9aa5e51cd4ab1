import "../../branch/branch.css";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { MessageField } from "../../branch/StepDialog";
import { newUuid } from "../../browser/uuid";
import { Dialog } from "../../design/Dialog";
import { nextRival } from "../../opening/AddRival";
import { ChosenAgent } from "../../opening/ChosenAgent";
import { RefusalOrConsent } from "../../opening/RefusalOrConsent";
import { RivalChips } from "../../opening/Rivals";
import type { Rival, Run } from "../../protocol";
import { useAgents } from "../../service/agents";
import { useService } from "../../service/context";
import { useAction } from "../../service/useAction";
import { titleOf } from "../../wording/format";
import { t } from "../../wording/groups";

const TITLE_CHARS = 200;

interface Props {
  run: Run;
  /** In place of its title. */
  name?: string;
  onStarted?(reviewer: Run): void;
  onClose(): void;
}

export function ReviewDialog({ run, name, onStarted, onClose }: Props): JSX.Element {
  const { call } = useService();
  const words = t.reviewer;
  const [picked, pick] = useState<Rival | undefined>(undefined);
  const offers = useAgents() ?? [];
  const suggested = nextRival([run], offers);
  // Only the suggested agent is taken. Its suggested model is a smaller one, and the settings' model reviews better.
  const reviewer = picked ?? { agent: suggested.agent };
  const [text, setText] = useState(words.prompt);
  const wish = JSON.stringify([reviewer, text]);
  // The prompt's id changes only with the request, so that a retry finds the run that the first try started.
  const prompt = useMemo(newUuid, [wish]);
  const action = useAction(wish);

  function start(agreed?: string[]): void {
    if (action.busy) return;
    action.attempt(async () => {
      const title = [...words.runTitle(titleOf(run))].slice(0, TITLE_CHARS).join("");
      const consent = agreed && { trust: true, agreed };
      const asked = { run: run.run, ...reviewer, text, title, prompt, ...consent };
      const started = await call({ type: "start_review", ...asked });
      onClose();
      onStarted?.(started);
    }, words.verb);
  }

  const confirm = { label: words.verb, busy: action.busy, disabled: !text.trim(), onClick: () => start() };
  return (
    <Dialog
      title={name ? words.titleAmong(name) : words.title(titleOf(run))}
      confirm={confirm}
      onClose={onClose}
    >
      <div class="branch-form stack">
        <div class="chips">
          <RivalChips rival={reviewer} presets={undefined} labels={words} onPick={pick} />
        </div>
        <ChosenAgent choices={reviewer} />
        <MessageField label={words.request} value={text} onInput={setText} />
        <p class="muted">{words.about}</p>
      </div>
      <RefusalOrConsent of={action} remembered={false} onAgree={start} />
    </Dialog>
  );
}
