import { useCallback, useEffect, useState } from "preact/hooks";
import { useRun, useService } from "../service/context";
import type { Wanted } from "./useFile";

// Each open folder is listed again every few seconds, so the folders opened longest ago are closed past this number.
const FOLDERS_KEPT_OPEN = 40;

interface State {
  /** The folders that are open in the tree, each with its slash. */
  opened: string[];
  /** The row that the tree marks. */
  chosen?: string;
  wanted?: Wanted;
}

export interface Browsing extends State {
  show(wanted: Wanted | undefined): void;
  /** Opens or closes a folder, or shows a file. */
  press(path: string): void;
  /** Marks the path in the tree, and opens the folders that lead to it. */
  reveal(path: string): void;
  unmark(): void;
}

const withOpened = (opened: string[], more: string[]): string[] =>
  [...opened.filter((each) => !more.includes(each)), ...more].slice(-FOLDERS_KEPT_OPEN);

/** Where the person is among a run's files. A reload keeps it. */
export function useBrowsing(): Browsing {
  const { store } = useService();
  const key = `files.${useRun().id}`;
  const [state, setState] = useState<State>(() => store.load<State>(key) ?? { opened: [] });
  useEffect(() => store.save(key, state), [store, key, state]);

  const show = useCallback((wanted: Wanted | undefined) => setState((last) => ({ ...last, wanted })), []);
  const press = useCallback((path: string) => {
    setState((last) => {
      if (!path.endsWith("/")) return { ...last, chosen: path, wanted: { path } };
      const others = last.opened.filter((each) => each !== path);
      return { ...last, opened: others.length < last.opened.length ? others : withOpened(others, [path]) };
    });
  }, []);
  const reveal = useCallback((path: string) => {
    const folders = [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
    setState((last) => ({ ...last, chosen: path, opened: withOpened(last.opened, folders) }));
  }, []);
  const unmark = useCallback(() => setState((last) => ({ ...last, chosen: undefined })), []);
  return { ...state, show, press, reveal, unmark };
}
