import { CornerLeftUp, Folder } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { arrowKeys } from "../design/arrowKeys";
import { Refusal } from "../design/Callout";
import { isRepeatedClick } from "../design/clicks";
import { Dialog } from "../design/Dialog";
import { Loading } from "../design/Placeholder";
import type { Subfolders } from "../protocol";
import { useService } from "../service/context";
import { useAction } from "../service/useAction";
import { t } from "../wording/newRun";

export function FolderBrowser({
  start,
  onClose,
}: {
  start: string;
  onClose(path?: string): void;
}): JSX.Element {
  const { call, withTilde } = useService();
  const [here, setHere] = useState<Subfolders | undefined>(undefined);
  const action = useAction();
  const list = useRef<HTMLDivElement>(null);

  const go = (folder: string): Promise<boolean> =>
    action.attempt(async () => setHere(await call({ type: "list_folders", folder })), folder);

  useLayoutEffect(() => {
    go(start.trim()).then((found) => found || go(""));
  }, []);
  // Entering a folder replaces the list, and removes the button that had the focus.
  useLayoutEffect(() => list.current?.querySelector("button")?.focus(), [here?.path]);

  const row = (path: string, label: JSX.Element): JSX.Element => (
    <li key={path}>
      <button type="button" onClick={(event) => isRepeatedClick(event) || go(path)}>
        {label}
      </button>
    </li>
  );
  const button = { label: t.browse.choose, disabled: !here, onClick: () => onClose(here?.path) };
  return (
    <Dialog title={t.browse.title} confirm={button} onClose={() => onClose()}>
      {here && (
        <>
          <p class="target mono wrapped">{withTilde(here.path)}</p>
          <div ref={list}>
            <ul key={here.path} ref={arrowKeys} class="folders rows plain-list">
              {here.parent &&
                row(
                  here.parent,
                  <>
                    <CornerLeftUp /> <span class="muted">{t.browse.up}</span>
                  </>,
                )}
              {here.names.map((name) =>
                row(
                  `${here.path}/${name}`,
                  <>
                    <Folder /> <span class="ellipsis">{name}</span>
                  </>,
                ),
              )}
              {(here.more > 0 || here.names.length === 0) && (
                <li>
                  <p class="muted">{here.more ? t.browse.more(here.more) : t.browse.none}</p>
                </li>
              )}
            </ul>
          </div>
        </>
      )}
      {!here && !action.failure && <Loading />}
      <Refusal of={action} />
    </Dialog>
  );
}
