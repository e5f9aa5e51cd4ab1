import "./tabs.css";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { Fold } from "../design/Fold";
import { Loading } from "../design/Placeholder";
import { whyUnread } from "../design/sentenceOf";
import type { Resource } from "../protocol";
import { can } from "../service/capabilities";
import { useRun, useService } from "../service/context";
import { useLookup } from "../service/useLookup";
import { relativeTo } from "../wording/format";
import { t } from "../wording/panelTabs";
import { ServerControls } from "./ServerControls";

const CONNECTING_MS = 1000;
const TONES: Record<string, string> = { connected: "ready", failed: "failed", disabled: "" };

export function Resources(): JSX.Element {
  const { withTilde } = useService();
  const { id, state } = useRun();
  const [run, version] = [state.run.value, state.commands_seq.value];
  const { value: declared, failure } = useLookup({ type: "list_resources", run: id }, version);
  // Only the running CLI knows each MCP server's status, and the servers that no settings file declares.
  const listed = useLookup(run.ending ? undefined : { type: "list_servers", run: id }, [version, run.state]);
  const servers = listed.value ?? [];
  useEffect(() => {
    if (!servers.some(({ detail }) => detail === "pending")) return;
    const timer = setTimeout(listed.refresh, CONNECTING_MS);
    return () => clearTimeout(timer);
  }, [listed.value]);
  if (failure) return <p class="muted">{whyUnread(failure)}</p>;
  if (!declared) return <Loading />;
  const isDeclared = (server: Resource): boolean =>
    declared.some((each) => each.kind === "server" && each.name === server.name);
  const all = [
    ...declared,
    ...servers.filter((server) => !isDeclared(server)).map((server) => ({ ...server, detail: "" })),
  ];
  if (all.length === 0) return <p class="muted">{t.resources.none}</p>;

  const entry = ({ kind, name, detail, source }: Resource, index: number): JSX.Element => {
    const status = kind === "server" && servers.find((server) => server.name === name)?.detail;
    return (
      <li key={index}>
        <div>
          <span class="mono wrapped">
            {kind === "command" ? `/${name}` : withTilde(relativeTo(run.cwd, name))}
          </span>
          {status && <span class={`status ${TONES[status] ?? "waiting"}`}>{t.resources.status(status)}</span>}
          {source && <span class="tag">{t.resources.sources[source]}</span>}
        </div>
        {detail && <p class="muted wrapped small">{detail}</p>}
        {status && can(run, "controls") && <ServerControls server={name} isOn={status !== "disabled"} />}
      </li>
    );
  };
  return (
    <>
      {Object.entries(t.resources.kinds).map(([kind, name]) => {
        const some = all.filter((each) => each.kind === kind);
        return (
          some.length > 0 && (
            <Fold
              key={kind}
              label={
                <>
                  {name} <span class="tag">{some.length}</span>
                </>
              }
            >
              <ul class="resources plain-list stack">{some.map(entry)}</ul>
            </Fold>
          )
        );
      })}
    </>
  );
}
