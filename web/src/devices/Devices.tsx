import "./devices.css";
import { Pencil, QrCode, Smartphone } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { arrowKeys } from "../design/arrowKeys";
import { Button, IconButton } from "../design/buttons";
import { Confirmation, type Proposal } from "../design/Confirmation";
import { NameDialog } from "../design/NameDialog";
import type { Device } from "../protocol";
import { Awaiting } from "../screens/Awaiting";
import { Heading, Section } from "../screens/layout";
import { useService } from "../service/context";
import { usePolled } from "../service/useLookup";
import { t } from "../wording/history";
import { Notifications } from "./Notifications";
import { PairingDialog } from "./PairingDialog";

const NAME_CHARS = 60;

export function Devices(): JSX.Element {
  const { call, welcome } = useService();
  const words = t.devices;
  const lookup = usePolled({ type: "list_devices" });
  const [proposal, setProposal] = useState<Proposal | undefined>(undefined);
  const [renamed, setRenamed] = useState<Device | undefined>(undefined);
  // The devices that existed when the pairing dialog opened. The dialog closes by itself when a new one appears.
  const [knownAtPairing, setKnown] = useState<string[] | undefined>(undefined);
  const ids = lookup.value?.map(({ id }) => id);
  if (knownAtPairing && ids?.some((id) => !knownAtPairing.includes(id))) setKnown(undefined);

  function revocation({ id, name }: Device): Proposal {
    return {
      title: t.devices.revokeTitle(name),
      verb: t.devices.revoke,
      details: <p class="muted">{t.devices.revokeWhy}</p>,
      work: () => call({ type: "revoke_device", device: id }),
    };
  }

  function close(): void {
    setProposal(undefined);
    setRenamed(undefined);
    lookup.refresh();
  }

  return (
    <>
      <Heading title={t.places.devices} about={words.about}>
        <Button icon={QrCode} label={words.pair} disabled={!ids} onClick={() => setKnown(ids)} />
      </Heading>
      <Notifications />
      <Section title={words.paired}>
        <Awaiting lookup={lookup} />
        {ids?.length === 0 && <p class="sheet card muted">{words.none}</p>}
        {Boolean(ids?.length) && (
          <ul ref={arrowKeys} class="rows card plain-list">
            {lookup.value?.map((device) => (
              <li key={device.id}>
                <div>
                  <Smartphone class="muted" />
                  <span class="what">
                    <span class="ellipsis">
                      <strong>{device.name}</strong>{" "}
                      {device.id === welcome.value?.device && <span class="tag">{words.thisOne}</span>}
                    </span>
                    <span class="aside muted">
                      {[
                        words.since(t.common.moment(device.paired_at)),
                        device.connected ? words.connected : words.seen(t.common.moment(device.seen_at)),
                        ...(device.pushed ? [words.pushed] : []),
                      ].join(" · ")}
                    </span>
                  </span>
                </div>
                <IconButton icon={Pencil} label={words.rename} onClick={() => setRenamed(device)} />
                <Button tone="quiet" label={words.revoke} onClick={() => setProposal(revocation(device))} />
              </li>
            ))}
          </ul>
        )}
      </Section>
      {knownAtPairing && <PairingDialog onClose={() => setKnown(undefined)} />}
      {renamed && (
        <NameDialog
          title={words.renameTitle}
          attempt={words.rename}
          label={words.name}
          hint={words.nameHint}
          name={renamed.name}
          maxLength={NAME_CHARS}
          rename={(name) => call({ type: "rename_device", device: renamed.id, name })}
          onClose={close}
        />
      )}
      {proposal && <Confirmation proposal={proposal} onClose={close} />}
    </>
  );
}
