import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Callout, Refusal } from "../design/Callout";
import { Loading } from "../design/Placeholder";
import { useService } from "../service/context";
import { t } from "../wording/shells";
import { type Place, useAddress } from "./useAddress";

// Everything that a web app needs, except the right to navigate Établi's own tab.
const SANDBOX =
  "allow-downloads allow-forms allow-modals allow-pointer-lock allow-popups allow-popups-to-escape-sandbox allow-same-origin allow-scripts";
// A firewall that drops packets keeps a frame loading for minutes, so the service is also asked after this long.
const DOUBT_MS = 6000;

export function Frame({
  place,
  isShown,
  isNarrow,
}: {
  place: Place;
  isShown: boolean;
  isNarrow: boolean;
}): JSX.Element {
  const { call } = useService();
  const { value, failure } = useAddress(place, isShown);
  // Each reconnection brings a new address, but the frame is reloaded only if the service has forgotten it.
  const shown = useRef(value);
  if (value && value.preview !== shown.current?.preview) shown.current = value;
  const address = shown.current;
  const [isUnreached, setUnreached] = useState(false);

  /** A frame of another origin does not tell whether it has failed, but the service knows if it was reached. */
  function check(): void {
    if (!address) return;
    call({ type: "check_ticket", ticket: address.ticket }).then(
      ({ unused }) => setUnreached(unused),
      () => {},
    );
  }

  useEffect(() => {
    const timer = setTimeout(check, DOUBT_MS);
    return () => clearTimeout(timer);
  }, [address]);

  return (
    <>
      <div class="pane-notices stack">
        {!address && <Refusal of={{ failure }} />}
        {address && isUnreached && <Callout tone="warning">{t.preview.unreached(address.origin)}</Callout>}
      </div>
      <div class={`preview-stage ${isNarrow ? "narrow" : ""}`}>
        {address ? (
          <iframe
            key={address.preview}
            title={t.preview.frame(place.port)}
            src={address.url}
            sandbox={SANDBOX}
            allow="clipboard-write; fullscreen"
            class={isUnreached ? "unreached" : undefined}
            onLoad={check}
          />
        ) : (
          !failure && <Loading />
        )}
      </div>
    </>
  );
}
