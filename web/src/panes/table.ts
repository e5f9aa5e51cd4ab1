import { FileDiff, FolderTree, Globe, type LucideIcon, SquareTerminal } from "lucide-preact";
import type { FunctionComponent } from "preact";
import { Fetching } from "../design/Fetching";
import { lazy } from "../design/onDemand";
import type { Machine } from "../protocol";
import type { PaneName, PaneProps } from "../service/OpenPane";
import { ChangedLines } from "./ChangedLines";

export interface Row<Name extends PaneName> {
  icon: LucideIcon;
  /** What it needs of the run's machine. */
  feature: Machine["lacks"][number];
  Content: FunctionComponent<PaneProps<Name>>;
  /** Follows the name on the pane's button. It is part of the page's first paint, so keep it small. */
  Badge?: FunctionComponent;
}

/** The panes, in the order of their buttons. Their names are in `t.panes.names`. */
export const PANES: { [Name in PaneName]: Row<Name> } = {
  changes: {
    icon: FileDiff,
    feature: "review",
    Content: lazy(async () => (await import("../review/ChangesPane")).ChangesPane, Fetching),
    Badge: ChangedLines,
  },

  files: {
    icon: FolderTree,
    feature: "files",
    Content: lazy(async () => (await import("../files/FilesPane")).FilesPane, Fetching),
  },

  shell: {
    icon: SquareTerminal,
    feature: "shells",
    Content: lazy(async () => (await import("../shells/ShellPane")).ShellPane, Fetching),
  },

  preview: {
    icon: Globe,
    feature: "previews",
    Content: lazy(async () => (await import("../preview/PreviewPane")).PreviewPane, Fetching),
  },
};

export const PANE_NAMES = Object.keys(PANES) as PaneName[];
