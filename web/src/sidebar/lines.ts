/** The list's order, and which part of it to draw. */

import type { Run } from "../protocol";
import { rivalsIn } from "../service/groups";
import { needsPerson, standingOf } from "../service/standing";
import { t } from "../wording";
import { folderName, holderOf } from "../wording/format";

export interface Group {
  repository: string;
  machine: string | null;
  /** Its folder's name, after that of its parent if another repository of its machine has the same. */
  name: string;
  runs: Run[];
}

// Made on first use: a page's first collator takes some 10 ms, and a list of one repository needs none.
let alphabet: Intl.Collator | undefined;

function compare(a: string, b: string): number {
  alphabet ??= new Intl.Collator();
  return alphabet.compare(a, b);
}

function groupBy<Each>(all: Iterable<Each>, keyOf: (each: Each) => string): Map<string, Each[]> {
  const groups = new Map<string, Each[]>();
  for (const each of all) groups.get(keyOf(each))?.push(each) ?? groups.set(keyOf(each), [each]);
  return groups;
}

const wordsOf = (run: Run): string =>
  [
    run.title,
    folderName(run.repository),
    folderName(run.cwd),
    run.worktree,
    run.machine,
    run.agent_title,
    t.states[standingOf(run)],
    run.unread ? t.runs.unread : "",
    run.asleep ? t.runs.asleep : "",
  ].join(" ");

/** Repositories by name, the hub's before its namesakes elsewhere. In each, the newest work is first, whatever it does. */
export function grouped(runs: Run[], filter: string): Group[] {
  const holds = holderOf(filter);
  const found = filter.trim() ? runs.filter((run) => holds(wordsOf(run))) : runs;
  return [...groupBy(found, (run) => run.machine ?? "")]
    .flatMap(([machine, own]) => groupsOn(machine || null, own))
    .sort(
      (a, b) =>
        compare(a.name, b.name) ||
        compare(a.machine ?? "", b.machine ?? "") ||
        compare(a.repository, b.repository),
    );
}

function groupsOn(machine: string | null, runs: Run[]): Group[] {
  const byRepository = groupBy(runs, (run) => run.repository);
  const byName = groupBy(byRepository.keys(), folderName);
  return [...byRepository].map(([repository, each]) => ({
    repository,
    machine,
    name: byName.get(folderName(repository))?.[1]
      ? repository.split("/").slice(-2).join("/")
      : folderName(repository),
    runs: newestFirst(each),
  }));
}

/** The runs of one prompt stay together, in the order in which they were chosen, each before its reviewers. */
function newestFirst(runs: Run[]): Run[] {
  const times = new Map(runs.map((run) => [run.work, run.listed_at]));
  const together = groupBy(runs, (run) => run.group ?? run.work);
  const ownTime = (run: Run): number => times.get(run.reviews ?? "") ?? run.listed_at;
  return [...together]
    .map(([key, each]) => ({ key, each, at: Math.min(...each.map((run) => run.listed_at)) }))
    .sort((a, b) => b.at - a.at || (a.key < b.key ? -1 : 1))
    .flatMap(({ each }) => each.sort((a, b) => ownTime(a) - ownTime(b) || a.listed_at - b.listed_at));
}

/** Heads the runs of one prompt, if several are listed. */
export interface Bundle {
  first: Run;
  rivals: Run[];
}

export function withBundles(runs: Run[]): (Bundle | Run)[] {
  return runs.flatMap((run, index) => {
    const rivals = run.group && run.group !== runs[index - 1]?.group ? rivalsIn(runs, run.group) : [];
    return rivals.length > 1 ? [{ first: rivals[0] ?? run, rivals }, run] : run;
  });
}

/** The run that many places from the present one, round the ends. */
export function neighbour(runs: Run[], present: string | undefined, step: 1 | -1): Run | undefined {
  const index = runs.findIndex(({ run }) => run === present);
  return index < 0 ? runs.at(step > 0 ? 0 : -1) : runs.at((index + step) % runs.length);
}

/** What a run needs the person for. With a new request or a new turn, it counts as not yet visited. */
const needOf = (run: Run): string => `${run.run} ${run.asking[0] ?? run.active_at}`;

/**
 * The next run that needs the person, and the `round` to give next time: the needs visited so far, the latest last.
 * Those not yet visited come first, and among them the requests. Then the round starts again.
 */
export function nextNeeding(
  runs: Run[],
  present: string | undefined,
  round: string[],
): { run: Run | undefined; round: string[] } {
  const here = runs.filter(({ run }) => run === present).map(needOf);
  const visited = [...round.filter((need) => !here.includes(need)), ...here];
  const [run] = runs
    .filter((each) => each.run !== present && needsPerson(each))
    .sort(
      (a, b) =>
        visited.indexOf(needOf(a)) - visited.indexOf(needOf(b)) ||
        Math.sign(b.asking.length) - Math.sign(a.asking.length),
    );
  return { run, round: visited };
}
