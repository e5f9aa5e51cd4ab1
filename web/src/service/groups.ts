/** The runs that one prompt has started. */

import { placeAddress } from "../browser/routing";
import type { Run } from "../protocol";
import { t } from "../wording";
import { agentTitle, isDefaultAgent, shortTitle } from "../wording/agents";
import { modelName } from "../wording/format";

/** Those that did the work, in the order in which they were chosen. Their reviewers are left out. */
export const rivalsIn = (runs: Run[], group: string): Run[] =>
  runs.filter((run) => run.group === group && !run.reviews).sort((a, b) => a.listed_at - b.listed_at);

export const compareAddress = ({ group, machine }: Pick<Run, "group" | "machine">): string =>
  placeAddress("compare", { group, machine });

/** A name that sets a run apart in its group: its agent, with its model or its number if that is not enough. */
export function nameAmong(run: Run, rivals: Run[]): string {
  const agent = agentTitle(run.agent);
  if (run.reviews) return t.runs.reviewBy(agent);
  const sameAgent = rivals.filter((each) => each.agent === run.agent);
  const twins = sameAgent.filter((each) => each.model === run.model);
  const model = sameAgent.length > twins.length && run.model ? ` · ${modelName(run.model)}` : "";
  const place = twins.length > 1 ? ` ${twins.findIndex(({ work }) => work === run.work) + 1}` : "";
  return (model ? shortTitle(run.agent) + model : agent) + place;
}

/** What a list adds to a run's title to say whose work it is. Empty for a lone run of the default agent. */
export function whose(run: Run, runs: Run[]): string {
  if (run.group && !run.reviews) return nameAmong(run, rivalsIn(runs, run.group));
  return isDefaultAgent(run.agent) ? "" : agentTitle(run.agent);
}
