import { Bot } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { hasTouchKeyboard } from "../browser/viewport";
import { Button } from "../design/buttons";
import { Tick } from "../design/Tick";
import { Unanswered } from "../design/Unanswered";
import type { Branch, UncommittedFile } from "../protocol";
import { useRun } from "../service/context";
import { takesMessages } from "../service/standing";
import { useLastRead } from "../service/useLookup";
import { Visible } from "../text/Visible";
import { t } from "../wording/branch";
import { MessageField, StepDialog } from "./StepDialog";
import type { CommitMessage } from "./useCommitMessage";
import type { FollowedJob } from "./useJob";

const ROWS = 200;

const pathsOf = ({ path, renamed_from }: UncommittedFile): string[] =>
  renamed_from ? [renamed_from, path] : [path];

interface Props {
  branch: Branch;
  message: CommitMessage;
  start: FollowedJob["start"];
  onClose(): void;
}

export function CommitDialog({ branch, message, start, onClose }: Props): JSX.Element {
  const { id: run, state } = useRun();
  // The list is read only once, so that a file which appears while the person writes is not committed unseen.
  const listed = useLastRead({ type: "list_uncommitted", run });
  const [ticks, setTicks] = useState(new Map<string, boolean>());
  const [rows, setRows] = useState(ROWS);
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    // A touch keyboard would cover the list of files.
    if (!hasTouchKeyboard()) field.current?.focus();
  }, []);
  // Staged files come first: they start unticked, and the person must notice that.
  const files = [...(listed.value ?? [])].sort((a, b) => Number(!a.staged) - Number(!b.staged));
  const words = t.branch.commit;
  const isChosen = ({ path, staged }: UncommittedFile): boolean => ticks.get(path) ?? !staged;
  const chosen = files.filter(isChosen);
  const paths = chosen.flatMap(pathsOf);
  const tick = (some: UncommittedFile[], on: boolean): void =>
    setTicks(new Map([...ticks, ...some.map(({ path }) => [path, on] as const)]));

  async function commit(): Promise<void> {
    const staged = chosen.some((file) => file.staged);
    message.handTo(await start({ type: "commit", run, message: message.text, paths, staged }));
  }

  return (
    <StepDialog
      title={words.title(branch.name ?? "")}
      verb={words.verb(chosen.length)}
      isReady={paths.length > 0 && message.text.trim() !== ""}
      work={commit}
      onClose={onClose}
    >
      <MessageField label={words.message} value={message.text} onInput={message.write} field={field} />
      {takesMessages(state.run.value) && (
        <Button
          icon={Bot}
          label={message.isBeingDrafted ? words.drafting : words.draft}
          busy={message.isBeingDrafted}
          disabled={paths.length === 0}
          onClick={() => message.isBeingDrafted || message.draft(paths)}
        />
      )}
      {message.isBeingDrafted && state.requests.value.length > 0 && <p role="status">{words.agentAsks}</p>}
      <Unanswered of={listed} />
      {files.length > 0 && (
        <fieldset class="commit-files" aria-label={words.files}>
          <Tick
            checked={chosen.length === files.length}
            isMixed={chosen.length > 0 && chosen.length < files.length}
            onChange={(on) => tick(files, on)}
          >
            {words.all}
          </Tick>
          {files.slice(0, rows).map((file) => (
            <Tick key={file.path} checked={isChosen(file)} onChange={(on) => tick([file], on)}>
              <span class="mono">
                <Visible text={pathsOf(file).join(" → ")} />
              </span>{" "}
              {file.staged && <span class="tag">{words.staged[file.staged]}</span>}{" "}
              {file.status !== "modified" && <span class="tag">{words.statuses[file.status]}</span>}
            </Tick>
          ))}
          {files.length > rows && (
            <Button
              tone="quiet"
              label={t.branch.more(files.length - rows)}
              onClick={() => setRows(rows + ROWS)}
            />
          )}
        </fieldset>
      )}
      {files.some((file) => file.staged) && <p class="muted small">{words.aboutStaged}</p>}
    </StepDialog>
  );
}
