import type { JSX } from "preact";
import { NameDialog } from "../design/NameDialog";
import type { Device } from "../protocol";
import { useService } from "../service/context";
import { t } from "../wording";

const NAME_CHARS = 60;

export function DeviceNameDialog({ device, onClose }: { device: Device; onClose(): void }): JSX.Element {
  const { call } = useService();
  return (
    <NameDialog
      title={t.devices.renameTitle}
      attempt={t.devices.rename}
      label={t.devices.name}
      hint={t.devices.nameHint}
      name={device.name}
      maxLength={NAME_CHARS}
      rename={(name) => call({ type: "rename_device", device: device.id, name })}
      onClose={onClose}
    />
  );
}
