/** Whether a message whose acknowledgement never came had reached its run before the run ended. */

import { route } from "../browser/routing";
import type { FolderFacts, Item, ReplayWindow } from "../protocol";
import { asFailure, call } from "./Connection";
import type { Unsent } from "./Outbox";
import { stateOf } from "./stateOf";

/** Where a message was written, which the service may have forgotten by the time it is looked for. */
export interface Place {
  cwd: string;
  session: string | null;
  terminal: boolean;
  /** The id of the thread's last item. */
  after?: string;
}

/** In doubt a message is offered back, so only a lost connection is an error. */
function unlessOffline(error: unknown): undefined {
  if (asFailure(error).code === "offline") throw error;
}

function readFrom(session: string, since: string | undefined): Promise<ReplayWindow | undefined> {
  return call<ReplayWindow>({ type: "replay", session, since }).catch(unlessOffline);
}

/** A terminal gives each prompt an id of its own, so only its text and its place tell it. */
async function wasTyped(session: string, text: string, after: string | undefined): Promise<boolean> {
  const isIt = (item: Item): boolean =>
    (item.kind === "prompt" || item.kind === "command") &&
    item.id !== after &&
    item.text.trim() === text.trim();
  return (await readFrom(session, after))?.thread.some(isIt) ?? false;
}

async function isStored(session: string, { prompt, text, place }: Unsent): Promise<boolean> {
  if (place?.terminal) return wasTyped(session, text, place.after);
  return (await readFrom(session, prompt)) !== undefined;
}

/** A first message has no session yet, and `/clear` moves a run to another. */
async function latestSessions(folder: string): Promise<string[]> {
  const facts = await call<FolderFacts>({ type: "describe_folder", folder, powers: false }).catch(
    unlessOffline,
  );
  return facts?.sessions.map(({ session }) => session) ?? [];
}

/** One that is still in the run's queue has arrived too, and is offered back from there. */
export async function hasArrived(run: string, message: Unsent): Promise<boolean> {
  const state = await stateOf(run).catch(unlessOffline);
  const held = [...(state?.thread ?? []), ...(state?.queue ?? [])];
  if (held.some(({ id }) => id === message.prompt)) return true;
  const [here, { place }] = [route.peek(), message];
  const sessions = new Set([
    state?.run.session,
    place?.session,
    here.screen === "session" && here.run === run && here.session,
    // Its text alone could be found in a session that is not its own.
    ...(place && !place.terminal ? await latestSessions(place.cwd) : []),
  ]);
  for (const session of sessions) if (session && (await isStored(session, message))) return true;
  return false;
}
