import type { Power } from "../protocol";

/** In the order in which they are shown. Allow rules come last, since there can be dozens. */
export const GROUPS = ["runs", "others", "allows"] as const;
export type Group = (typeof GROUPS)[number];

const PROGRAMS: Power["kind"][] = ["hook", "helper", "server"];
const RUNS: Power["kind"][] = [
  ...PROGRAMS,
  "setup",
  "teardown",
  "script",
  "variable",
  "approval",
  "shell",
  "plugin",
  "marketplace",
  "workflow",
  "schedule",
];
const DEFINITIONS: Power["kind"][] = ["agent", "skill", "command"];

export function groupOf({ kind, value }: Power): Group {
  if (kind === "allow") return "allows";
  const definesProgram = DEFINITIONS.includes(kind) && /^(hooks|mcpServers):/.test(value);
  return RUNS.includes(kind) || definesProgram ? "runs" : "others";
}

export interface Detail {
  name: string;
  value: string;
  isVariable: boolean;
}

const isFilledObject = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value) && Object.keys(value).length > 0;
const plain = (value: unknown): string =>
  typeof value === "string" && value ? value : JSON.stringify(value);

/**
 * Parses a line of JSON, unless that would hide part of it, such as a repeated key. The line may belong to a command.
 */
function parsedWhole(line: string): unknown {
  const bare = (text: string): string => text.replaceAll(" ", "");
  try {
    const parsed = JSON.parse(line);
    return bare(JSON.stringify(parsed)) === bare(line) ? parsed : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Splits the value of a hook, helper or server into its command line and the details in its last line, which is JSON.
 */
export function withDetails({ kind, value }: Power): [string, Detail[]] {
  const lines = value.split("\n");
  const rest = PROGRAMS.includes(kind) && parsedWhole(lines.pop() ?? "");
  if (!isFilledObject(rest)) return [value, []];
  const details = Object.entries(rest).flatMap(([key, given]) =>
    isFilledObject(given)
      ? Object.entries(given).map(([name, each]) => ({
          name: key === "env" ? name : `${key}.${name}`,
          value: plain(each),
          isVariable: key === "env",
        }))
      : { name: key, value: plain(given), isVariable: false },
  );
  return [lines.join("\n"), details];
}
