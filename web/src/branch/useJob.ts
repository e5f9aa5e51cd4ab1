import { useLayoutEffect, useState } from "preact/hooks";
import { newUuid } from "../browser/uuid";
import type { ClientCommand, Job } from "../protocol";
import { useRun, useService } from "../service/context";

type JobCommand = Extract<ClientCommand, { type: Job["kind"] }>;

export interface FollowedJob {
  /** The run's latest job, whoever started it. */
  job: Job | undefined;
  /** The end of what it has printed. */
  output: string;
  isUnderWay: boolean;
  /** Resolves once the job has started, and rejects if it is refused. */
  start(command: JobCommand): Promise<Job>;
}

// No event announces a job that another tab or the command line starts, so the page asks this often.
const LOOK_MS = 3000;
const OUTPUT_CHARS = 32_000;

const isOver = ({ state }: Job): boolean => state === "done" || state === "failed";

export function useJob(isShown: boolean): FollowedJob {
  const { call, status } = useService();
  const { id: run } = useRun();
  const [known, setKnown] = useState<{ job?: Job; output: string; offset: number }>({
    output: "",
    offset: 0,
  });
  const { job, output, offset } = known;
  const isLive = isShown && status.value === "online";

  // Each answer changes `known`, which runs this effect again to ask for the next news.
  useLayoutEffect(() => {
    if (!isLive) return;
    const asking = new AbortController();
    let timer = 0;

    async function follow({ job: id, state }: Job): Promise<void> {
      const next = await call({ type: "read_job", run, job: id, offset, state }, asking.signal);
      if (next && !asking.signal.aborted)
        setKnown({ ...next, output: (output + next.output).slice(-OUTPUT_CHARS) });
    }

    async function findNewer(): Promise<void> {
      const latest = document.hidden && job ? null : await call({ type: "read_job", run }, asking.signal);
      if (!latest || latest.job.job === job?.job) askLater();
      else if (!asking.signal.aborted) setKnown({ ...latest, output: latest.output.slice(-OUTPUT_CHARS) });
    }

    function ask(): void {
      (job && !isOver(job) ? follow(job) : findNewer()).catch(askLater);
    }

    function askLater(): void {
      if (!asking.signal.aborted) timer = window.setTimeout(ask, LOOK_MS);
    }

    ask();
    return () => {
      asking.abort();
      clearTimeout(timer);
    };
  }, [isLive, run, known]);

  async function start(command: JobCommand): Promise<Job> {
    const started = await call({ ...command, job: newUuid() });
    setKnown({ job: started, output: "", offset: 0 });
    return started;
  }

  return { job, output, isUnderWay: job !== undefined && !isOver(job), start };
}
