import type { Open } from "../protocol";
import { Failure } from "../service/Failure";
import { t } from "../wording/newRun";

const linesOf = (text: string): string[] =>
  text
    .split(/\r?\n/)
    .map((line) => line.trimStart())
    .filter(Boolean);

/** Reads the two fields, each of which has one entry a line. Variables can be pasted from a `.env` file. */
export function readExtras(folders: string, variables: string): Pick<Open, "extra_folders" | "variables"> {
  const pairs = linesOf(variables)
    .filter((line) => !line.startsWith("#"))
    .map((line) => {
      const [, name, value = ""] = /^(?:export\s+)?([^\s=]+)\s*=(.*)$/.exec(line) ?? [];
      if (!name) throw new Failure("bad_message", t.newRun.notVariable(line));
      return [name, value.trim().replace(/^(["'])(.*)\1$/, "$2")];
    });
  return { extra_folders: linesOf(folders), variables: Object.fromEntries(pairs) };
}
