import type { JSX } from "preact";
import { NameDialog } from "../design/NameDialog";
import type { StoredSession } from "../protocol";
import { useService } from "../service/context";
import { t } from "../wording";

const TITLE_CHARS = 120;

export function RenameDialog({ stored, onClose }: { stored: StoredSession; onClose(): void }): JSX.Element {
  const { call } = useService();
  return (
    <NameDialog
      title={t.projects.rename}
      attempt={t.projects.rename}
      label={t.projects.name}
      hint={t.projects.nameHint}
      name={stored.title}
      maxLength={TITLE_CHARS}
      rename={(title) => call({ type: "rename", session: stored.session, title })}
      onClose={onClose}
    />
  );
}
