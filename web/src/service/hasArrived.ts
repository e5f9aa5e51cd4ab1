/** Whether a message whose acknowledgement never came had reached its run before the run ended. */

import { route } from "../browser/routing";
import type { Connection } from "./Connection";
import { asFailure } from "./Failure";

/** Where a message was written, which the service may have forgotten by the time it is looked for. */
export interface Place {
  cwd: string;
  session: string | null;
  /** Whether the run lacks `prompt_ids`. The name is the one that released pages have stored. */
  terminal: boolean;
  /** The id of the thread's last item. */
  after?: string;
}

/** A message as it is stored until it is acknowledged. */
export interface Unsent {
  prompt: string;
  text: string;
  images: number;
  at: number;
  place?: Place;
}

/** A message that cannot be looked for is offered back, so only a lost connection counts as an error. */
function ignoreUnlessOffline(error: unknown): undefined {
  if (asFailure(error).code === "offline") throw error;
}

async function isInTranscript({ call }: Connection, session: string, message: Unsent): Promise<boolean> {
  const { prompt, text, place } = message;
  const since = place?.terminal ? place.after : prompt;
  const page = await call({ type: "replay", session, since }).catch(ignoreUnlessOffline);
  if (!page || !place?.terminal) return page !== undefined;
  // The agent gave the message an id of its own, so it is known only by its text and by what it follows.
  const typed = page.thread.filter(
    ({ id, kind }) => id !== since && (kind === "prompt" || kind === "command"),
  );
  return typed.some((item) => item.text.trim() === text.trim());
}

/** The folder's sessions are searched too: a first message has no session yet, and `/clear` starts another. */
async function latestSessions({ call }: Connection, folder: string): Promise<string[]> {
  const facts = await call({ type: "describe_folder", folder, powers: false }).catch(ignoreUnlessOffline);
  return facts?.sessions.map(({ session }) => session) ?? [];
}

/** A message that is still in the run's queue has arrived too, and is offered back from there. */
export async function hasArrived(connection: Connection, run: string, message: Unsent): Promise<boolean> {
  const state = await connection.stateOf(run).catch(ignoreUnlessOffline);
  const held = [...(state?.thread ?? []), ...(state?.queue ?? [])];
  if (held.some(({ id }) => id === message.prompt)) return true;
  const [here, { place }] = [route.peek(), message];
  const sessions = new Set([
    state?.run.session,
    place?.session,
    here.screen === "session" && here.run === run && here.session,
    // A search by text alone could find the same words in an unrelated session.
    ...(place && !place.terminal ? await latestSessions(connection, place.cwd) : []),
  ]);
  for (const session of sessions)
    if (session && (await isInTranscript(connection, session, message))) return true;
  return false;
}
