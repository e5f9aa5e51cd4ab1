import "./bar.css";
import type { ComponentChildren, JSX } from "preact";
import { hasRoomForSidebar } from "../browser/viewport";
import { MachineTag } from "../design/MachineTag";
import { InboxLink } from "../inbox/InboxLink";
import { useService } from "../service/context";
import { t } from "../wording";
import { folderName } from "../wording/format";
import { Title } from "./Title";

interface Props {
  cwd: string | null;
  /** Named in place of a worktree's folder. */
  repository?: string;
  /** The name of the work. Without one, that of the folder is shown. */
  title?: string;
  onRename?(title: string): Promise<boolean>;
  /** Under the name. */
  badges?: ComponentChildren;
  /** False if the screen has the way back to the list elsewhere. */
  leadsBack?: boolean;
  children?: ComponentChildren;
}

/** The top of every screen that shows a thread. */
export function Bar({
  cwd,
  repository,
  title,
  onRename,
  badges,
  leadsBack = true,
  children,
}: Props): JSX.Element {
  const { machine } = useService();
  return (
    <header class="bar">
      {leadsBack && !hasRoomForSidebar.value && <InboxLink />}
      <div class="identity">
        <Title text={title || (cwd ? folderName(cwd) : t.name)} onRename={onRename} />
        <div class="badges flex-row">
          {badges}
          {cwd && title && (
            <span class="where ellipsis muted" title={cwd}>
              {folderName(repository || cwd)}
            </span>
          )}
          <MachineTag name={machine} />
        </div>
      </div>
      {children}
    </header>
  );
}
