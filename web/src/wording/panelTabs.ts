import { t as common } from ".";
import { panelTabs } from "./en/panelTabs";

/** The page's words, with those of the panel's Rules and Resources, which load with their code. */
export const t = { ...panelTabs, ...common };
