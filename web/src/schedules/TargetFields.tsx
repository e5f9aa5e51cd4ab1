import { whose } from "../service/groups";
import "../opening/opening.css";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { Fold } from "../design/Fold";
import { OnMachine } from "../design/OnMachine";
import { Segments } from "../design/Segments";
import { ChosenAgent } from "../opening/ChosenAgent";
import { type Choices, makesWorktree, presetsFor, useWouldHave } from "../opening/choices";
import { ExtraFields } from "../opening/ExtraFields";
import { FolderRow } from "../opening/FolderRow";
import { MachineChoice } from "../opening/MachineChoice";
import { RunChoices } from "../opening/RunChoices";
import { WorktreeChoices } from "../opening/WorktreeChoices";
import { useHub, useService } from "../service/context";
import { takesMessages } from "../service/standing";
import { useLastRead } from "../service/useLookup";
import { folderName, titleOf } from "../wording/format";
import { t } from "../wording/schedules";
import type { Draft } from "./draft";
import { Select } from "./fields";

interface Props {
  draft: Draft;
  variables: { value: string; onChange(value: string): void };
  /** Whether another machine can be chosen. */
  canMove: boolean;
  isFolderRefused: boolean;
  onChange(fields: Partial<Draft>): void;
}

/** Where a schedule's prompt goes: to a run, or to a new one with the choices of the opening form. */
export function TargetFields(props: Props): JSX.Element {
  const { draft, canMove, onChange } = props;
  const words = t.scheduleEditor;
  const targets = (["new", "run"] as const).map((value) => ({ value, name: words.targets[value] }));
  return (
    <div class="card schedule-target open-form stack">
      <div class="actions">
        <Segments
          label={words.where}
          segments={targets}
          chosen={draft.target}
          onPick={(target) => onChange({ target })}
        />
        {canMove && draft.target === "new" && (
          <MachineChoice
            chosen={draft.machine}
            onPick={(machine) => onChange({ machine, run: "", choices: { ...draft.choices, base: null } })}
          />
        )}
        <p class="small muted">{words.targetHints[draft.target]}</p>
      </div>
      {draft.target === "new" ? (
        <OnMachine name={draft.machine}>
          <NewRun {...props} />
        </OnMachine>
      ) : (
        <OneRun {...props} />
      )}
    </div>
  );
}

function OneRun({ draft, canMove, onChange }: Props): JSX.Element {
  const { everywhere } = useHub();
  const runs = (everywhere.runs.value ?? [])
    .filter((run) => canMove || (run.machine ?? null) === draft.machine)
    .filter((run) => takesMessages(run) || run.run === draft.run)
    .sort((a, b) => b.listed_at - a.listed_at);
  const names = new Map([
    ["", t.scheduleEditor.chooseRun],
    ...runs.map(
      (run) =>
        [
          run.run,
          [titleOf(run), whose(run, runs), folderName(run.repository), run.machine]
            .filter(Boolean)
            .join(" · "),
        ] as const,
    ),
  ]);
  return (
    <Select
      label={t.scheduleEditor.run}
      values={[...new Set([...names.keys(), draft.run])]}
      chosen={draft.run}
      nameOf={(run) => names.get(run) ?? t.schedules.archivedRun}
      onPick={(run) => onChange({ run, ...(canMove && { machine: everywhere.find(run)?.machine ?? null }) })}
    />
  );
}

function NewRun({ draft, variables, isFolderRefused, onChange }: Props): JSX.Element {
  const { withTilde } = useService();
  const { folder, choices, extraFolders } = draft;
  const field = useRef<HTMLInputElement>(null);
  const [hadExtras] = useState(Boolean(extraFolders || variables.value));
  // Describing no folder gives the presets of the user's own settings.
  const facts = useLastRead({ type: "describe_folder", folder: folder.trim(), powers: false }).value;
  const inRepository = Boolean(folder.trim()) && typeof facts?.worktrees === "number";
  const presets = presetsFor(choices, facts);
  const has = useWouldHave(choices);
  const asks = (choices.mode ?? presets?.mode ?? "default") === "default";

  function pick(picked: Choices): void {
    const next = { ...choices, ...picked };
    onChange({ choices: makesWorktree(next) ? next : { ...next, base: null } });
  }

  // The base that was chosen may not exist in the new folder's repository.
  const type = (folder: string): void => onChange({ folder, choices: { ...choices, base: null } });
  return (
    <>
      <FolderRow
        field={field}
        folder={folder}
        path={facts?.path}
        isRefused={isFolderRefused}
        onType={type}
        onChoose={(path) => type(withTilde(path))}
      />
      <div class="chips">
        <RunChoices
          presets={presets}
          // Even outside a repository, a worktree that was chosen stays shown, so that the person can undo that
          // choice.
          inRepository={inRepository || makesWorktree(choices)}
          repeats={draft.at === null}
          choices={choices}
          onPick={pick}
        />
        <WorktreeChoices path={facts?.path} choices={choices} onPick={pick} />
      </div>
      <ChosenAgent choices={choices} />
      {asks && <p class="small muted">{t.scheduleEditor[choices.sandbox ? "asksToEdit" : "asks"]}</p>}
      <Fold label={t.newRun.more} startsOpen={hadExtras}>
        <ExtraFields
          takesFolders={has("extra_folders")}
          folders={{ value: extraFolders, onChange: (extraFolders) => onChange({ extraFolders }) }}
          variables={variables}
        />
      </Fold>
    </>
  );
}
