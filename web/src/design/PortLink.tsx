import { Globe } from "lucide-preact";
import type { JSX } from "preact";
import { localAddress, useLocalLinks } from "../service/localLinks";
import { t } from "../wording";

/** A port of the run, which opens in the Preview pane. */
export function PortLink({ port }: { port: number }): JSX.Element {
  const [follow, address] = [useLocalLinks(), localAddress(port)];
  return (
    <a
      class="button quiet port-link"
      href={address}
      target="_blank"
      rel="noopener noreferrer"
      aria-label={t.panes.showPort(port)}
      title={t.panes.showPort(port)}
      onClick={(event) => follow(event, address)}
    >
      <Globe /> {port}
    </a>
  );
}
