import "./bar.css";
import { ChevronLeft } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { ROOT } from "../browser/root";
import { IconLink } from "../design/buttons";
import { InboxLink } from "../inbox/InboxLink";
import { HelpButton } from "../manual/Help";
import { PaletteButton } from "../palette/PaletteButton";
import { t } from "../wording";
import { folderName } from "../wording/format";

interface Props {
  cwd: string | null;
  /** Beside the folder's name. */
  badges?: ComponentChildren;
  children?: ComponentChildren;
}

/** The top of every screen that shows a thread. */
export function Bar({ cwd, badges, children }: Props): JSX.Element {
  return (
    <header class="bar">
      <IconLink icon={ChevronLeft} href={ROOT} label={t.bar.home} />
      <div class="identity flex-row">
        <h1 class="ellipsis" title={cwd ?? undefined}>
          {cwd ? folderName(cwd) : t.name}
        </h1>
        {badges && <div class="badges flex-row">{badges}</div>}
      </div>
      {children}
      <InboxLink />
      <PaletteButton />
      <HelpButton />
    </header>
  );
}
