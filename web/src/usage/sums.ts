/** The usage of several machines, added up. */

import { type Day, DEFAULT_AGENT, type Share, type Spend, type UsageReport } from "../protocol";
import { figure, having, listOf, optional, type Shape, text } from "../screens/shapes";
import { TOKEN_KINDS } from "./series";

const COUNTS = ["messages", "unpriced_messages", ...TOKEN_KINDS] as const;

const SPEND = { ...Object.fromEntries(COUNTS.map((key) => [key, figure])), cost: optional(figure) };
const SHARES = listOf(having({ ...SPEND, name: text }));
const isDay: Shape = (name) =>
  typeof name === "string" && /^\d{4}-\d\d-\d\d$/.test(name) && !Number.isNaN(Date.parse(name));

export const REPORT = having({
  ...SPEND,
  projects: SHARES,
  models: SHARES,
  agents: optional(SHARES),
  days: listOf(having({ ...SPEND, name: isDay, models: SHARES })),
});

/** As on one machine, the cost is unknown only if nothing that was spent has a price. */
function total(spends: Spend[]): Spend {
  const sum = (key: keyof Spend): number => spends.reduce((sum, spend) => sum + (spend[key] ?? 0), 0);
  const counts = Object.fromEntries(COUNTS.map((key) => [key, sum(key)])) as Omit<Spend, "cost">;
  const isUnknown = counts.messages > 0 && counts.unpriced_messages === counts.messages;
  return { ...counts, cost: isUnknown ? null : sum("cost") };
}

function byName<Named extends Share>(shares: Named[]): [string, Named[]][] {
  const groups = new Map<string, Named[]>();
  for (const share of shares) groups.set(share.name, [...(groups.get(share.name) ?? []), share]);
  return [...groups];
}

const modelsOf = (spenders: { models: Share[] }[]): Share[] =>
  merged(spenders.flatMap(({ models }) => models));

/** An older machine reports no agents, since it only has the default one. */
const agentsOf = (report: UsageReport): Share[] =>
  report.agents ?? (report.messages ? [{ ...total([report]), name: DEFAULT_AGENT }] : []);

function merged(shares: Share[]): Share[] {
  return byName(shares)
    .map(([name, same]) => ({ ...total(same), name }))
    .sort((a, b) => (b.cost ?? 0) - (a.cost ?? 0) || b.output_tokens - a.output_tokens);
}

/** Projects are left out, since the same path on two machines is two folders. */
export type Summed = Omit<UsageReport, "projects" | "progress">;

export function summed(reports: UsageReport[]): Summed {
  if (reports.length === 1 && reports[0]) return reports[0];
  const days: Day[] = byName(reports.flatMap(({ days }) => days))
    .map(([name, same]) => ({ ...total(same), name, models: modelsOf(same) }))
    .sort((a, b) => a.name.localeCompare(b.name));
  return { ...total(reports), days, models: modelsOf(reports), agents: merged(reports.flatMap(agentsOf)) };
}
