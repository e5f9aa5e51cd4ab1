import { useState } from "preact/hooks";
import type { FolderFacts, Rival } from "../protocol";
import { PROMPT_CHARS, type Run } from "../protocol";
import { upload } from "../service/Attachments";
import { useHub, useService } from "../service/context";
import { Failure } from "../service/Failure";
import type { Service } from "../service/Service";
import type { Lookup } from "../service/useLookup";
import { agentTitle } from "../wording/agents";
import { t } from "../wording/newRun";
import { agentsOf, type Choices, choicesFor, LEFT_TO_THE_AGENT, rememberChoices } from "./choices";
import { readExtras } from "./extras";
import { ANY_MACHINE } from "./MachineChoice";
import type { DraftState, Where } from "./useDraft";
import type { Opener } from "./useOpener";
import { useOpener, type Wish } from "./useOpener";

interface Form {
  writing: DraftState;
  folder: string;
  variables: string;
  /** A name, `ANY_MACHINE`, or null for the hub. */
  machine: string | null;
  described: Lookup<FolderFacts>;
  /** What the person picked for this run. */
  picks: Choices;
  /** The picks, over what they last chose for the repository. */
  choices: Choices;
  rivals: Rival[];
}

interface Launch {
  opener: Opener;
  /** The way that was tried last, whose button shows the spinner. */
  pressed: "start" | "open" | "resume";
  /** `start` sends the prompt. `open` leaves it unsent in the new run's message box. */
  submit(how: "start" | "open"): void;
  resume(session: string, path: string): void;
}

/** Turns what the form holds into a run: a new one, or one that resumes a stored session. */
export function useLaunch(form: Form): Launch {
  const { writing, folder, variables, machine, described, picks, choices, rivals } = form;
  const { draft, attachments, change, tryFor, clear } = writing;
  const [service, hub, opener] = [useService(), useHub(), useOpener()];
  const { call, store } = service;
  const facts = described.value;
  const [pressed, setPressed] = useState<Launch["pressed"]>("open");

  function submit(how: "start" | "open"): void {
    if (opener.busy) return;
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
      // Enter can come before the new folder has been described. `choices` would then be those of the last
      // repository.
      if (!described.current)
        chosen = choicesFor(store, await call({ type: "describe_folder", folder, powers: false }), picks);
      const opening = { folder, ...chosen, ...readExtras(draft.extraFolders, variables) };
      if (how === "open") {
        // If this try ends by asking for consent, the next must go to the same machine, since consent is for one
        // folder.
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
      // A group forces new worktrees, so its choices are not remembered for the next run.
      if (!run.group) rememberChoices(there.store, run.repository, chosen);
      if (!run.group && there !== service && facts) rememberChoices(store, facts.repository, chosen);
      change({ folder, machine });
      if (how === "open") await handOver(run, there);
      else clear();
    });
  }

  /** Moves the prompt and its attachments to the run's message box, without sending them. */
  async function handOver(run: Run, there: Service): Promise<void> {
    const outbox = there.outboxOf(run.run);
    if (draft.text) outbox.addToDraft([draft.text]);
    await Promise.all([attachments.ready, outbox.attachments.ready]);
    const attached = attachments.all.peek();
    if (attached.length) await outbox.attachments.set([...attached, ...outbox.attachments.all.peek()]);
    clear();
  }

  function resume(session: string, path: string): void {
    // A stored session keeps its model and its folder. So the choices remembered for the repository do not apply.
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

  return { opener, pressed, submit, resume };
}
