import { QrCode, X } from "lucide-preact";
import type { JSX } from "preact";
import { IconButton } from "../design/buttons";
import { useHub } from "../service/context";
import { t } from "../wording";

/** Says why a pairing link did nothing here. */
export function UnusedCode(): JSX.Element | null {
  const { leftCodeUnused } = useHub();
  if (!leftCodeUnused.value) return null;
  const dismiss = (): void => {
    leftCodeUnused.value = false;
  };
  return (
    <p class="strip warning">
      <QrCode /> {t.signIn.unusedCode}
      <IconButton icon={X} label={t.common.dismiss} onClick={dismiss} />
    </p>
  );
}
