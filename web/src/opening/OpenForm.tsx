import { EarlierWork } from "./EarlierWork";
import { useLaunch } from "./useLaunch";
import "./opening.css";
import { ArrowUp, Ellipsis } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { hasTouchKeyboard } from "../browser/viewport";
import { useRemembered } from "../browser/visits";
import { AttachButton, Attached, attachPasted } from "../composer/Attached";
import { GrowingField } from "../composer/GrowingBox";
import { useDroppedFiles } from "../composer/useDroppedFiles";
import { Button } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { OnMachine } from "../design/OnMachine";
import { useService } from "../service/context";
import { useLookup } from "../service/useLookup";
import { t } from "../wording/newRun";
import { AddRival } from "./AddRival";
import { AnyMachine } from "./AnyMachine";
import { ChosenAgent } from "./ChosenAgent";
import { agentsOf, type Choices, choicesFor, presetsFor, useWouldHave } from "./choices";
import { ExtraFields } from "./ExtraFields";
import { FolderRow } from "./FolderRow";
import { ANY_MACHINE, MachineChoice, MachineWarning, useStillListed } from "./MachineChoice";
import { Rivals } from "./Rivals";
import { modeOrigin, RunChoices } from "./RunChoices";
import { type DraftState, useDraft } from "./useDraft";
import { WorktreeChoices } from "./WorktreeChoices";

interface Props {
  initialFolder: string;
  initialMachine: string | null;
}

/** The box in which a new run is written. What is in it stays when another machine is chosen. */
export function OpenForm({ initialFolder, initialMachine }: Props): JSX.Element {
  const writing = useDraft();
  const { draft, change } = writing;
  const [folder, setFolder] = useRemembered("folder", initialFolder || draft.folder);
  // The hub is remembered as "", because Back would read null as "nothing was chosen".
  const [chosen, setChosen] = useRemembered(
    "machine",
    initialMachine ?? (initialFolder ? "" : (draft.machine ?? "")),
  );
  const machine = useStillListed(chosen || null);
  const [variables, setVariables] = useState("");
  const [wasPicked, setPicked] = useState(false);

  function onMachine(picked: string | null): void {
    setChosen(picked ?? "");
    setPicked(true);
    change({ machine: picked, folder, picked: { ...draft.picked, base: null } });
  }

  const held = { folder, setFolder, variables, setVariables, machine, onMachine, wasPicked };
  return (
    <OnMachine name={machine === ANY_MACHINE ? null : machine}>
      <Box writing={writing} {...held} />
    </OnMachine>
  );
}

interface BoxProps {
  writing: DraftState;
  folder: string;
  setFolder(folder: string): void;
  variables: string;
  setVariables(variables: string): void;
  machine: string | null;
  onMachine(machine: string | null): void;
  /** Picking a machine draws the box anew. This tells it to give the focus back to the choice of machine. */
  wasPicked: boolean;
}

function Box(props: BoxProps): JSX.Element {
  const { writing, folder, setFolder, variables, setVariables, machine } = props;
  const { draft, attachments, change } = writing;
  const service = useService();
  const { store, withTilde } = service;
  const [showsExtras, showExtras] = useState(Boolean(draft.extraFolders || variables));
  const [field, box] = [useRef<HTMLInputElement>(null), useRef<HTMLTextAreaElement>(null)];
  const form = useRef<HTMLFormElement>(null);
  // Describing no folder gives the presets of the user's own settings.
  const own = useLookup({ type: "describe_folder", folder: "", powers: false }).value;
  const described = useLookup(folder.trim() ? { type: "describe_folder", folder, powers: false } : undefined);
  const facts = described.value;
  // Outside a repository there are no worktrees to compare.
  const rivals = facts?.worktrees === null ? [] : draft.rivals;
  const picks = rivals.length ? { ...draft.picked, new_worktree: true, worktree: null } : draft.picked;
  const choices = choicesFor(store, facts, picks);
  const launch = useLaunch({ writing, folder, variables, machine, described, picks, choices, rivals });
  const { opener, pressed } = launch;
  const presets = presetsFor(choices, facts ?? own);
  const has = useWouldHave(choices);
  const takesImages = has("images");
  const dropping = useDroppedFiles((files) => attachments.add(files, takesImages));
  const hasMessage = Boolean(draft.text.trim()) || attachments.all.value.length > 0;
  const origin = (choices.mode ?? presets?.mode) === presets?.mode && modeOrigin(presets);

  useLayoutEffect(() => {
    if (props.wasPicked) form.current?.querySelector<HTMLElement>(".machine-choice select")?.focus();
    else focus(folder ? box : field);
  }, []);

  function focus({ current }: typeof box | typeof field): void {
    if (!hasTouchKeyboard()) current?.focus({ preventScroll: true });
  }

  function type(text: string): void {
    setFolder(text);
    // The base that was chosen may not exist in the new folder's repository.
    change({ folder: text, machine, picked: { ...draft.picked, base: null } });
    opener.dismiss();
  }

  function choose(path: string): void {
    type(withTilde(path));
    focus(box);
  }

  const pick = (picked: Choices): void => change({ picked: { ...draft.picked, ...picked } });

  function chooseWorktree(path: string): void {
    choose(path);
    pick({ new_worktree: false, worktree: null, base: null });
  }

  function submit(how: "start" | "open"): void {
    // Open and Enter do not submit the form, so the browser does not check the branch fields by itself.
    const fields = form.current?.querySelectorAll<HTMLInputElement>("input.branch") ?? [];
    if ([...fields].every((each) => each.reportValidity())) launch.submit(how);
  }

  function dismiss(): void {
    attachments.failure.value = undefined;
  }

  function start(event?: Event): void {
    event?.preventDefault();
    if (hasMessage) submit("start");
  }

  return (
    <div class="open-form stack">
      <form ref={form} class={dropping ? "card writing dropping" : "card writing"} onSubmit={start}>
        <FolderRow
          field={field}
          folder={folder}
          path={facts?.path}
          isRefused={opener.folderRefused}
          isOpening={opener.busy && pressed === "open"}
          onType={type}
          onChoose={choose}
          onEnter={() => (hasMessage || rivals.length ? start() : submit("open"))}
          onOpen={rivals.length ? undefined : () => submit("open")}
        >
          <MachineChoice chosen={machine} offersAny onPick={props.onMachine} />
        </FolderRow>
        <div class="what stack">
          <Attached of={attachments} onChange={() => focus(box)} />
          <GrowingField
            box={box}
            class="first-prompt"
            aria-label={t.newRun.prompt}
            placeholder={dropping ? t.files.drop : t.newRun.promptHint}
            value={draft.text}
            readOnly={opener.busy}
            onInput={(event) => change({ text: event.currentTarget.value })}
            onSend={start}
            onPaste={(event) => attachPasted(event, attachments, takesImages)}
          />
          <div class="how">
            <div class="chips choices">
              <RunChoices
                presets={presets}
                inRepository={typeof facts?.worktrees === "number" && !rivals.length}
                choices={choices}
                rivals={rivals}
                onPick={pick}
              />
              <WorktreeChoices path={facts?.path} choices={choices} onPick={pick} />
              {typeof facts?.worktrees === "number" && (
                <AddRival {...{ choices, rivals }} onChange={(rivals) => change({ rivals })} />
              )}
            </div>
            <div class="go chips">
              <button
                type="button"
                class={draft.extraFolders.trim() || variables.trim() ? "chip changed" : "chip"}
                aria-label={t.newRun.more}
                title={t.newRun.moreHint}
                aria-expanded={showsExtras}
                onClick={() => showExtras(!showsExtras)}
              >
                <Ellipsis />
              </button>
              <AttachButton to={attachments} takesImages={takesImages} onChange={() => focus(box)} />
              <Button
                type="submit"
                tone="primary"
                icon={ArrowUp}
                label={t.newRun.start}
                title={t.newRun.startHint}
                busy={opener.busy && pressed === "start"}
                disabled={!hasMessage}
              />
            </div>
          </div>
          {rivals.length > 0 && (
            <Rivals
              rivals={rivals}
              presets={(facts ?? own)?.presets}
              isAnywhere={machine === ANY_MACHINE}
              onChange={(rivals) => change({ rivals })}
            />
          )}
          {machine === ANY_MACHINE && (
            <AnyMachine folder={facts?.path} agents={[choices, ...rivals].flatMap(agentsOf)} />
          )}
          {origin && (
            <p class="origin small muted">
              {t.newRun.modeIs(t.modes[presets?.mode ?? "default"].name, origin)}
            </p>
          )}
          {showsExtras && (
            <ExtraFields
              takesFolders={has("extra_folders")}
              folders={{ value: draft.extraFolders, onChange: (extraFolders) => change({ extraFolders }) }}
              variables={{ value: variables, onChange: setVariables }}
            />
          )}
        </div>
      </form>
      <MachineWarning name={service.machine} />
      <ChosenAgent choices={choices} isAnywhere={machine === ANY_MACHINE} />
      <Refusal of={{ failure: attachments.failure.value, subject: t.composer.yourMessage, dismiss }} />
      {opener.obstacle}
      {facts && (
        <EarlierWork
          facts={facts}
          onResume={launch.resume}
          onChoose={chooseWorktree}
          onChange={described.refresh}
        />
      )}
    </div>
  );
}
