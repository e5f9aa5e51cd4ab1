/** `claude --resume` leaves the sessions begun through the SDK out of its list, but takes them by their id. */

import "./unlisted.css";
import { SquareTerminal } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { IconButton, InlineButton } from "../design/buttons";
import { CopyButton } from "../design/CopyButton";
import { Dialog } from "../design/Dialog";
import { useService } from "../service/context";
import { Markdown } from "../text/Markdown";
import { Visible } from "../text/Visible";
import { t } from "../wording/replay";
import { resumeCommand } from "./resumeCommand";

interface Props {
  session: string;
  cwd: string | null;
}

function CommandDialog({ session, cwd, onClose }: Props & { onClose(): void }): JSX.Element {
  const { runList } = useService();
  const command = resumeCommand(session, cwd);
  const isLive = runList.value?.runs.some((run) => run.session === session);
  return (
    <Dialog title={t.unlisted.title} onClose={onClose}>
      <Markdown text={t.unlisted.why} />
      <div class="resume-command">
        <code>
          <Visible text={command} />
        </code>
        <CopyButton text={command} />
      </div>
      {isLive && <p class="muted">{t.unlisted.stopFirst}</p>}
    </Dialog>
  );
}

/** The button, in a list's row, that shows the command. */
export function UnlistedButton(props: Props): JSX.Element {
  const [shown, setShown] = useState(false);
  return (
    <>
      <IconButton
        icon={SquareTerminal}
        label={t.unlisted.action}
        hint={t.unlisted.hint}
        caption={t.unlisted.caption}
        onClick={() => setShown(true)}
      />
      {shown && <CommandDialog {...props} onClose={() => setShown(false)} />}
    </>
  );
}

/** Under a list, it says what the rows' button is for. */
export function UnlistedLegend(): JSX.Element {
  return (
    <p class="unlisted with-icon small muted">
      <SquareTerminal />{" "}
      <span>
        <code>claude --resume</code> {t.unlisted.legend}
      </span>
    </p>
  );
}

/** The note, under a session's thread, that offers the command. */
export function UnlistedNote(props: Props): JSX.Element {
  const [shown, setShown] = useState(false);
  return (
    <>
      <p class="unlisted with-icon small muted">
        <SquareTerminal />
        <span>
          <code>claude --resume</code> {t.unlisted.note}{" "}
          <InlineButton label={t.unlisted.action} onClick={() => setShown(true)} />
        </span>
      </p>
      {shown && <CommandDialog {...props} onClose={() => setShown(false)} />}
    </>
  );
}
