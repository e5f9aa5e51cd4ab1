import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { InlineButton } from "../design/buttons";
import { Callout } from "../design/Callout";
import { useService } from "../service/context";
import { t } from "../wording/newRun";
import { FolderBrowser } from "./FolderBrowser";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

/**
 * The Browse button. It opens the system's folder dialog if the browser is on the service's machine, or else our own.
 */
export function useBrowse(
  folder: string,
  onChoose: (path: string) => void,
): { start(): void; view: JSX.Element } {
  const { call, tell, welcome } = useService();
  const [way, setWay] = useState<"system" | "page" | undefined>(undefined);

  function finish(path?: string | null): void {
    setWay(undefined);
    // `onChoose` moves the focus, so it must run after the closing dialog has given the focus back to its button.
    if (path) setTimeout(() => onChoose(path));
  }

  useEffect(() => {
    if (way !== "system") return;
    let waiting = true;
    function once(then: () => void): void {
      if (waiting) then();
      waiting = false;
    }
    call({ type: "pick_folder", folder }).then(
      (picked) => once(() => finish(picked.folder)),
      () => once(() => setWay("page")),
    );
    return () => once(() => tell({ type: "cancel_pick" }));
  }, [way]);

  const view = (
    <>
      {way === "system" && (
        <Callout tone="warning" onDismiss={() => finish()}>
          {t.browse.behind} {/* Through a tunnel, a remote browser looks like a local one. */}
          <InlineButton label={t.browse.hereInstead} onClick={() => setWay("page")} />
        </Callout>
      )}
      {way === "page" && <FolderBrowser start={folder} onClose={finish} />}
    </>
  );
  const start = (): void =>
    setWay(welcome.value?.folder_dialog && LOOPBACK.test(location.hostname) ? "system" : "page");
  return { start, view };
}
