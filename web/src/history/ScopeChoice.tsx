import type { JSX } from "preact";
import { OnMachine } from "../design/OnMachine";
import { useHub, useService } from "../service/context";
import { usePolled } from "../service/useLookup";
import { t } from "../wording/history";

/** What is searched: one project, or all of one other machine, or with neither, everything. */
export interface Scope {
  cwd: string | undefined;
  machine: string | null;
}

const ALL = "*";

// A scope as an option's value. It is unambiguous: a machine's name has no space, and a folder never starts with @ or
// *.
const written = ({ machine, cwd }: Scope): string => (machine ? `@${machine} ` : "") + (cwd ?? ALL);

function read(value: string): Scope {
  const [, machine = null, cwd] = /^(?:@(\S+) )?(.*)$/s.exec(value) ?? [];
  return { machine, cwd: cwd === ALL ? undefined : cwd };
}

export function ScopeChoice({ scope, onPick }: { scope: Scope; onPick(scope: Scope): void }): JSX.Element {
  const machines = useHub().machines.value ?? [];
  const own = <Folders scope={scope} />;
  return (
    <select
      class="field"
      aria-label={t.search.project}
      value={written(scope)}
      onChange={(event) => onPick(read(event.currentTarget.value))}
    >
      <option value={ALL}>{t.search.everywhere}</option>
      {machines.length ? <optgroup label={t.everywhere.here}>{own}</optgroup> : own}
      {machines.map(({ name }) => (
        <optgroup key={name} label={name}>
          <option value={written({ machine: name, cwd: undefined })}>{t.everywhere.allOn(name)}</option>
          <OnMachine name={name}>
            <Folders scope={scope} />
          </OnMachine>
        </optgroup>
      ))}
    </select>
  );
}

function Folders({ scope }: { scope: Scope }): JSX.Element {
  const { machine, withTilde } = useService();
  const projects = usePolled({ type: "list_projects" }).value?.projects ?? [];
  const chosen = scope.machine === machine && scope.cwd !== undefined ? [scope.cwd] : [];
  const folders = new Set([...chosen, ...projects.map(({ cwd }) => cwd)]);
  return (
    <>
      {[...folders].sort().map((cwd) => (
        <option key={cwd} value={written({ machine, cwd })}>
          {withTilde(cwd) || t.projects.unknownFolder}
          {machine && ` · ${machine}`}
        </option>
      ))}
    </>
  );
}
