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
import { Fold } from "../design/Fold";
import { OnMachine } from "../design/OnMachine";
import { PROMPT_CHARS, type Run } from "../protocol";
import { upload } from "../service/Attachments";
import { useHub, useService } from "../service/context";
import { Failure } from "../service/Failure";
import type { Service } from "../service/Service";
import { useLookup } from "../service/useLookup";
import { agentTitle } from "../wording/agents";
import { t } from "../wording/newRun";
import { AddRival } from "./AddRival";
import { AnyMachine } from "./AnyMachine";
import { ChosenAgent } from "./ChosenAgent";
import {
  agentsOf,
  type Choices,
  choicesFor,
  LEFT_TO_THE_AGENT,
  presetsFor,
  rememberChoices,
  useWouldHave,
} from "./choices";
import { ExtraFields } from "./ExtraFields";
import { readExtras } from "./extras";
import { FolderRow } from "./FolderRow";
import { LatestSessions } from "./LatestSessions";
import { ANY_MACHINE, MachineChoice, MachineWarning, useStillListed } from "./MachineChoice";
import { Rivals } from "./Rivals";
import { modeOrigin, RunChoices } from "./RunChoices";
import { type DraftState, useDraft, type Where } from "./useDraft";
import { useOpener, type Wish } from "./useOpener";
import { WorktreeChoices } from "./WorktreeChoices";
import { Worktrees } from "./Worktrees";

interface Props {
  initialFolder: string;
  initialMachine: string | null;
}

/** The box in which a new run is written. What is in it stays when another machine is chosen. */
export function OpenForm({ initialFolder, initialMachine }: Props): JSX.Element {
  const writing = useDraft();
  const { draft, change } = writing;
  const [folder, setFolder] = useRemembered("folder", initialFolder || draft.folder);
  // An empty name is the hub, since Back would take null for no choice at all.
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
      <Box {...writing} {...held} />
    </OnMachine>
  );
}

interface BoxProps extends DraftState {
  folder: string;
  setFolder(folder: string): void;
  variables: string;
  setVariables(variables: string): void;
  machine: string | null;
  onMachine(machine: string | null): void;
  /** Whether it is drawn anew because a machine was picked. The focus then stays on that choice. */
  wasPicked: boolean;
}

function Box(props: BoxProps): JSX.Element {
  const { draft, attachments, change, tryFor, clear, folder, setFolder, variables, setVariables, machine } =
    props;
  const [service, hub] = [useService(), useHub()];
  const { call, store, withTilde } = service;
  const [showsExtras, showExtras] = useState(Boolean(draft.extraFolders || variables));
  const [pressed, setPressed] = useState<"start" | "open" | "resume">("open");
  const [field, box] = [useRef<HTMLInputElement>(null), useRef<HTMLTextAreaElement>(null)];
  const form = useRef<HTMLFormElement>(null);
  const opener = useOpener();
  // With no folder, the answer holds the user's own presets.
  const own = useLookup({ type: "describe_folder", folder: "", powers: false }).value;
  const described = useLookup(folder.trim() ? { type: "describe_folder", folder, powers: false } : undefined);
  const facts = described.value;
  // Outside a repository there are no worktrees to compare.
  const rivals = facts?.worktrees === null ? [] : draft.rivals;
  const picks = rivals.length ? { ...draft.picked, new_worktree: true, worktree: null } : draft.picked;
  const choices = choicesFor(store, facts, picks);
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
    // A base belongs to one repository.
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

  function hasNamedRefs(): boolean {
    const fields = form.current?.querySelectorAll<HTMLInputElement>("input.branch") ?? [];
    return [...fields].every((each) => each.reportValidity());
  }

  function submit(how: "start" | "open"): void {
    if (opener.busy || !hasNamedRefs()) return;
    let chosen = choices;
    let where: Where | undefined;

    async function findPlace(): Promise<Where> {
      const here = { machine: service.machine, folder };
      if (machine !== ANY_MACHINE) return here;
      const [best] = await call({
        type: "find_places",
        folder,
        agents: [chosen, ...rivals].flatMap(agentsOf),
      });
      return best ? { machine: best.machine, folder: best.folder } : here;
    }

    async function wish(): Promise<Wish> {
      // Enter can come before the folder is described, and another repository's choices must not apply.
      if (!described.current)
        chosen = choicesFor(store, await call({ type: "describe_folder", folder, powers: false }), picks);
      const opening = { folder, ...chosen, ...readExtras(draft.extraFolders, variables) };
      if (how === "open") {
        // Consent is given to one machine's folder, so the try that follows it goes there too.
        where ??= await findPlace();
        return { ...opening, ...where };
      }
      if (draft.text.length > PROMPT_CHARS) throw new Failure("limit", t.composer.tooLong(PROMPT_CHARS));
      await attachments.ready;
      const attached = attachments.all.peek();
      const sizes = attached.map(({ size }) => size);
      const wished = [
        folder,
        chosen,
        draft.text,
        draft.extraFolders,
        sizes,
        ...(machine ? [machine] : []),
        ...rivals,
      ];
      const { prompt, place } = await tryFor(wished, findPlace);
      const uploaded = await upload(hub.on(place?.machine), attached);
      return { ...opening, ...place, text: draft.text, prompt, rivals, ...uploaded };
    }

    setPressed(how);
    opener.open(wish, async (run, there) => {
      // A group's worktrees were not chosen, so they must not become the habit.
      if (!run.group) rememberChoices(there.store, run.repository, chosen);
      if (!run.group && there !== service && facts) rememberChoices(store, facts.repository, chosen);
      change({ folder, machine });
      if (how === "open") await handOver(run, there);
      else clear();
    });
  }

  /** What was written goes to the run's own message box, unsent. */
  async function handOver(run: Run, there: Service): Promise<void> {
    const outbox = there.outboxOf(run.run);
    if (draft.text) outbox.addToDraft([draft.text]);
    await Promise.all([attachments.ready, outbox.attachments.ready]);
    const attached = attachments.all.peek();
    if (attached.length) await outbox.attachments.set([...attached, ...outbox.attachments.all.peek()]);
    clear();
  }

  function resume(session: string, path: string): void {
    // A session has its own model and its own folder, so only what was picked just now applies.
    const { new_worktree, worktree, base, agent, ...own } = draft.picked;
    const stored = facts?.sessions.find((each) => each.session === session);
    const isSameAgent = agentTitle(stored?.agent) === agentTitle(choices.agent);
    const picked = isSameAgent ? own : { ...own, ...LEFT_TO_THE_AGENT };
    const wish = async () => ({
      folder: path,
      resume: session,
      ...picked,
      ...readExtras(draft.extraFolders, variables),
    });
    setPressed("resume");
    opener.open(wish, handOver);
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
      <form ref={form} class={dropping ? "card dropping" : "card"} onSubmit={start}>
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
      {facts && (facts.sessions.length > 0 || facts.worktrees) ? (
        <div class="card">
          {facts.sessions.length > 0 && (
            <LatestSessions sessions={facts.sessions} onResume={(session) => resume(session, facts.path)} />
          )}
          {facts.worktrees ? (
            <div class="latest">
              <Fold label={t.worktrees.list(facts.worktrees)}>
                <Worktrees folder={facts.path} onChoose={chooseWorktree} onChange={described.refresh} />
              </Fold>
            </div>
          ) : null}
        </div>
      ) : null}
    </div>
  );
}
