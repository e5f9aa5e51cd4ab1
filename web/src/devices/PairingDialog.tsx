import type { JSX } from "preact";
import { Button } from "../design/buttons";
import { Callout } from "../design/Callout";
import { CopyButton } from "../design/CopyButton";
import { Dialog } from "../design/Dialog";
import { Awaiting } from "../screens/Awaiting";
import { useNow } from "../service/context";
import { stopwatch } from "../wording/format";
import { t } from "../wording/history";
import { usePairing } from "./usePairing";

export function PairingDialog({ onClose }: { onClose(): void }): JSX.Element {
  const lookup = usePairing();
  const pairing = lookup.value;
  const left = (pairing?.expires_at ?? 0) - useNow();
  return (
    <Dialog title={t.devices.pair} onClose={onClose}>
      <Awaiting lookup={lookup} />
      {pairing && !pairing.public && <Callout tone="warning">{t.devices.notPublic}</Callout>}
      {pairing && (
        <div class="pairing actions">
          <img src={pairing.qr} alt={t.devices.qr} class={left > 0 ? "" : "spent"} />
          <div class="stack">
            <p>{t.devices.how}</p>
            <p class="address flex-row">
              <span class="mono wrapped">{pairing.url.split("#")[0]}</span> <CopyButton text={pairing.url} />
            </p>
            <p class="code mono">{pairing.code}</p>
            <p class="muted">{left > 0 ? t.devices.validity(stopwatch(left)) : t.devices.expired}</p>
            {left <= 0 && <Button label={t.devices.again} onClick={lookup.refresh} />}
          </div>
        </div>
      )}
    </Dialog>
  );
}
