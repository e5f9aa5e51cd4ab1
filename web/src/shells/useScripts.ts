import { useRef } from "preact/hooks";
import type { Power, Shell } from "../protocol";
import { useRun, useService } from "../service/context";
import type { Failure } from "../service/Failure";
import { type Action, useAction } from "../service/useAction";
import { usePolled } from "../service/useLookup";
import { t } from "../wording/shells";

export interface Scripts {
  all: Power[];
  /** Why `.etabli.toml` cannot be read. */
  fault: Failure | undefined;
  action: Action;
  run(name: string): void;
  /** Runs the last script again, once the person has consented to it. */
  retry(): void;
}

/** The scripts of `.etabli.toml`, which the agent can change at any time. */
export function useScripts(isShown: boolean, onStarted: (shell: Shell) => void): Scripts {
  const [{ call }, { id }, action] = [useService(), useRun(), useAction()];
  const { value, failure } = usePolled(isShown ? { type: "list_project_commands", run: id } : undefined);
  const last = useRef("");

  function run(script: string): void {
    last.current = script;
    action.attempt(() => call({ type: "run_script", run: id, script }).then(onStarted), t.shells.run(script));
  }

  return {
    all: value?.declared.filter(({ kind }) => kind === "script") ?? [],
    fault: failure?.code === "bad_project_file" ? failure : undefined,
    action,
    run,
    retry: () => run(last.current),
  };
}
