import { type ReadonlySignal, signal } from "@preact/signals";
import { createContext } from "preact";
import type { Item, Prompt } from "../protocol";
import type { Passage } from "./passage";

/** What an item needs to know of the thread that it is in. */
export interface Setting {
  session: string | null;
  cwd: string | null;
  /** The name of the agent whose thread it is. */
  agent?: string;
  /** In a subagent's track, the call that started it. */
  track?: string;
  /** The calls that wait for a person. */
  asking: string[];
  /** The calls whose subagents are at work. */
  delegating: string[];
  unfoldLive: boolean;
  onRewind?(prompt: Prompt): void;
  /** What a search led to, if it lies in this thread or in one of its tracks. */
  found?: Passage;
}

export const AT_REST: Setting = {
  session: null,
  cwd: null,
  asking: [],
  delegating: [],
  unfoldLive: false,
};

export const ThreadSetting = createContext(AT_REST);

/** The thread's items with their last tokens, which its rows are not given. */
export const LatestItems = createContext<ReadonlySignal<Item[]>>(signal([]));
