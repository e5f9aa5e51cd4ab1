import { useFoundFiles } from "../menus/useFoundFiles";
import "./files.css";
import { FolderTree, Search } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Placeholder } from "../design/Placeholder";
import type { PaneProps } from "../service/OpenPane";
import { t } from "../wording/filesPane";
import { Matches } from "./Matches";
import { Tree } from "./Tree";
import { useBrowsing } from "./useBrowsing";
import { useFile } from "./useFile";
import { usePulse } from "./usePulse";
import { Viewer } from "./Viewer";

/** The tree of files, and the viewer beside it. A narrow pane shows one at a time. */
export function FilesPane({ target, isShown }: PaneProps<"files">): JSX.Element {
  const { opened, chosen, wanted, show, press, reveal, unmark } = useBrowsing();
  const pulse = usePulse(isShown);
  const read = useFile(wanted, pulse);
  const frame = useRef<HTMLDivElement>(null);
  const [typed, setTyped] = useState("");
  const [, query = "", line] = /^(.*?)(?::(\d{0,12}))?$/s.exec(typed.trim()) ?? [];
  const matches = useFoundFiles(query || undefined);

  useLayoutEffect(() => target && show(target), [target]);
  useLayoutEffect(() => {
    const view = read?.view;
    if (read?.failure) unmark();
    if (view?.path) reveal(view.kind === "folder" ? `${view.path}/` : view.path);
    if (view?.kind !== "folder") return;
    show(undefined);
    setTyped("");
  }, [read?.wanted]);
  useLayoutEffect(() => keepFocusInSight(frame.current), [wanted === undefined]);

  const openMatch = (path: string): void => show({ path, line: Number(line) || undefined });

  function obeyKey({ key }: KeyboardEvent): void {
    const best = matches.current ? matches.value?.paths[0] : undefined;
    if (key === "Enter" && query) openMatch(best ?? query);
    if (key === "ArrowDown") frame.current?.querySelector<HTMLElement>(".file-row")?.focus();
  }

  return (
    <div class={wanted ? "files-pane viewing" : "files-pane"} ref={frame}>
      <div class="file-browser">
        <label class="file-search">
          <Search />
          <input
            type="search"
            aria-label={t.filesPane.search}
            placeholder={t.filesPane.search}
            autocapitalize="off"
            autocomplete="off"
            spellcheck={false}
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
            onKeyDown={obeyKey}
          />
        </label>
        <div class="scroller" hidden={query !== ""}>
          <Tree opened={opened} chosen={chosen} pulse={pulse} onPress={press} />
        </div>
        {query && (
          <div class="scroller">
            <Matches of={matches} onOpen={openMatch} />
          </div>
        )}
      </div>
      {wanted ? (
        <Viewer wanted={wanted} read={read} onOpen={show} onClose={() => show(undefined)} />
      ) : (
        <div class="file-viewer">
          <Placeholder icon={FolderTree} title={t.filesPane.choose}>
            <p>{t.filesPane.leftOut}</p>
          </Placeholder>
        </div>
      )}
    </div>
  );
}

/** In a narrow pane, the tree and the viewer replace each other. This moves the focus to the one that is now shown. */
function keepFocusInSight(frame: HTMLElement | null): void {
  const active = document.activeElement;
  const isSeen = (element: Element): boolean => getComputedStyle(element).visibility === "visible";
  if (active && active !== document.body && isSeen(active)) return;
  const heirs = frame?.querySelectorAll<HTMLElement>(".file-viewer > header h2, [aria-selected=true]") ?? [];
  [...heirs].find(isSeen)?.focus({ preventScroll: true });
}
