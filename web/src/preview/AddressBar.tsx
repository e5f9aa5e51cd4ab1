import { ChevronDown, ExternalLink, Globe, RotateCw, Smartphone } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { IconButton } from "../design/buttons";
import { type Port, PREVIEW_TICKET_SECONDS } from "../protocol";
import { useNow } from "../service/context";
import { previewTarget } from "../service/localLinks";
import { t } from "../wording/shells";
import { type Place, useAddress } from "./useAddress";

interface Props {
  place: Place;
  ports: Port[];
  isShown: boolean;
  isNarrow: boolean;
  /** Loads it, even if it is the place that is shown. */
  onGo(place: Place): void;
  onNarrow(isNarrow: boolean): void;
}

export function AddressBar({ place, ports, isShown, isNarrow, onGo, onNarrow }: Props): JSX.Element {
  const [typed, setTyped] = useState<string | undefined>(undefined);
  const server = ports.find(({ port }) => port === place.port);

  function go(event: Event): void {
    event.preventDefault();
    const text = (typed ?? place.path).trim();
    setTyped(undefined);
    onGo(previewTarget(text) ?? { port: place.port, path: text.startsWith("/") ? text : `/${text}` });
  }

  return (
    <form class="preview-bar pane-tools" onSubmit={go}>
      <div class="preview-address">
        <span class="preview-port" title={server?.command}>
          <Globe /> <span aria-hidden="true">{place.port}</span>
          {ports.some((each) => each !== server) && <ChevronDown />}
          <select
            class="overlaid"
            aria-label={t.preview.port}
            value={place.port}
            onChange={({ currentTarget }) => onGo({ port: Number(currentTarget.value), path: "/" })}
          >
            {!server && <option value={place.port}>{place.port}</option>}
            {ports.map(({ port, command }) => (
              <option key={port} value={port}>
                {port} · {command}
              </option>
            ))}
          </select>
        </span>
        <input
          aria-label={t.preview.path}
          value={typed ?? place.path}
          autocapitalize="off"
          autocomplete="off"
          spellcheck={false}
          inputMode="url"
          enterkeyhint="go"
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
      </div>
      <IconButton type="submit" icon={RotateCw} label={t.preview.reload} />
      <IconButton
        tone="preview-narrow"
        icon={Smartphone}
        label={t.preview.narrow}
        aria-pressed={isNarrow}
        onClick={() => onNarrow(!isNarrow)}
      />
      {server && <InNewTab place={place} isShown={isShown} />}
    </form>
  );
}

/** Its address is fetched ahead, since Safari blocks a tab that opens after a wait. */
function InNewTab({ place, isShown }: { place: Place; isShown: boolean }): JSX.Element {
  const period = Math.floor(useNow() / (PREVIEW_TICKET_SECONDS / 2));
  const { value, refresh } = useAddress(place, isShown, period);
  return (
    <a
      class="button quiet icon"
      href={value?.url}
      target="_blank"
      rel="noopener noreferrer"
      aria-label={t.preview.newTab}
      title={t.preview.newTab}
      onClick={refresh}
    >
      <ExternalLink />
    </a>
  );
}
