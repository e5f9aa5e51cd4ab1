/** An address such as `http://localhost:5173` means the service's machine, which may not be this one. */

import { useShowPane } from "./context";
import type { PaneTargets } from "./OpenPane";

const LOCAL = /^http:\/\/(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):(\d{1,5})([/?#].*)?$/i;

export const localAddress = (port: number, path = "/"): string => `http://localhost:${port}${path}`;

export function previewTarget(address: string): PaneTargets["preview"] | undefined {
  const [, port, rest = ""] = LOCAL.exec(address) ?? [];
  return port ? { port: Number(port), path: rest.startsWith("/") ? rest : `/${rest}` } : undefined;
}

/** Shows a local address in the Preview pane, and says whether it did. A click with a modifier is the browser's. */
export function useLocalLinks(): (event: MouseEvent, address: string) => boolean {
  const showPane = useShowPane();
  return (event, address) => {
    const target = previewTarget(address);
    if (!target || !showPane || event.ctrlKey || event.metaKey || event.shiftKey) return false;
    event.preventDefault();
    showPane("preview", target);
    return true;
  };
}
