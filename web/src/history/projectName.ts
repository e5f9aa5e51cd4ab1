import { folderName } from "../wording/format";
import { t } from "../wording/history";

export function projectName(cwd: string | null): string {
  return cwd ? folderName(cwd) : t.projects.unknownFolder;
}
