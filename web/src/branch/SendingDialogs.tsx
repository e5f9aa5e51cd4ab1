/** The two ways for a branch's commits to reach the base: a merge here, or a pull request. */

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Callout } from "../design/Callout";
import { Segments } from "../design/Segments";
import { Tick } from "../design/Tick";
import type { Branch } from "../protocol";
import { useRun, useService } from "../service/context";
import { useLastRead } from "../service/useLookup";
import { t } from "../wording/branch";
import { MessageField, StepDialog } from "./StepDialog";
import type { FollowedJob } from "./useJob";

interface Props {
  branch: Branch;
  start: FollowedJob["start"];
  onClose(): void;
}

/** The message of a merge or a pull request. Until it is edited, it is the one proposed from the branch's commits. */
function useMessage(): [string, (text: string) => void] {
  const proposed = useLastRead({ type: "propose_message", run: useRun().id }).value;
  const [typed, setTyped] = useState<string | undefined>(undefined);
  return [typed ?? proposed ?? "", setTyped];
}

function LeftOut({ branch }: { branch: Branch }): JSX.Element | null {
  return branch.uncommitted ? <Callout tone="warning">{t.branch.leftOut(branch.uncommitted)}</Callout> : null;
}

export function MergeDialog({ branch, start, onClose }: Props): JSX.Element {
  const [{ id: run }, { store }] = [useRun(), useService()];
  const [squash, setSquash] = useState(store.load<boolean>("squashes") ?? false);
  const [message, setMessage] = useMessage();
  const words = t.branch.merge;

  function merge(): Promise<unknown> {
    store.save("squashes", squash);
    return start({ type: "merge_branch", run, squash, message: squash ? message : "" });
  }

  return (
    <StepDialog
      title={words.title(branch.name ?? "", branch.base ?? "")}
      verb={squash ? words.squashVerb : words.verb}
      isReady={!squash || message.trim() !== ""}
      work={merge}
      onClose={onClose}
    >
      <Segments
        label={words.how}
        segments={[
          { value: false, name: words.keep(branch.ahead) },
          { value: true, name: words.squash },
        ]}
        chosen={squash}
        onPick={setSquash}
      />
      {squash && <MessageField label={t.branch.commit.message} value={message} onInput={setMessage} />}
      <p class="muted">{words.about(branch.base ?? "")}</p>
      <LeftOut branch={branch} />
    </StepDialog>
  );
}

export function NewRequestDialog({ branch, start, onClose }: Props): JSX.Element {
  const { id: run } = useRun();
  const [message, setMessage] = useMessage();
  const [draft, setDraft] = useState(false);
  const words = t.branch.newRequest;
  return (
    <StepDialog
      title={words.title}
      verb={words.verb}
      isReady={message.trim() !== ""}
      work={() => start({ type: "open_pull_request", run, message, draft })}
      onClose={onClose}
    >
      <p class="muted">{words.about(branch.name ?? "", branch.remote ?? "", branch.base ?? "")}</p>
      <MessageField label={words.message} value={message} onInput={setMessage} />
      <Tick checked={draft} onChange={setDraft}>
        {words.draft}
      </Tick>
      <LeftOut branch={branch} />
    </StepDialog>
  );
}
