import "./powers.css";
import { TriangleAlert } from "lucide-preact";
import type { JSX } from "preact";
import type { Power } from "../protocol";
import { Visible } from "../text/Visible";
import { t } from "../wording";
import { GROUPS, type Group, groupOf, withDetails } from "./powerGroups";

/** What a folder changes or runs, the gravest first, under the file that says so. */
export function Powers({ powers }: { powers: Power[] }): JSX.Element {
  return (
    <div class="stack powers">
      {GROUPS.map((group) => (
        <Section key={group} group={group} powers={powers.filter((power) => groupOf(power) === group)} />
      ))}
    </div>
  );
}

function Section({ group, powers }: { group: Group; powers: Power[] }): JSX.Element | null {
  if (powers.length === 0) return null;
  const files = [...new Set(powers.map((power) => power.file))];
  return (
    <section class={group}>
      <h3 class="flex-row">
        {group === "runs" && <TriangleAlert />}
        {t.opening.groups[group]} <span class="tag">{powers.length}</span>
      </h3>
      {files.map((file) => (
        <div key={file}>
          <p class="mono muted">
            <Visible text={file} />
          </p>
          <ul class="plain-list">
            {powers
              .filter((power) => power.file === file)
              .map((power) => (
                <Line key={power.id} power={power} />
              ))}
          </ul>
        </div>
      ))}
    </section>
  );
}

function Line({ power }: { power: Power }): JSX.Element {
  const [value, details] = withDetails(power);
  const { powers, detail } = t.opening;
  return (
    <li>
      <Labelled label={power.kind === "allow" ? "" : powers[power.kind]} name={power.name} value={value} />
      {details.map(({ name, value, isVariable }, index) => (
        <p key={index} class="detail">
          <Labelled label={isVariable ? powers.variable : detail} name={name} value={value} />
        </p>
      ))}
    </li>
  );
}

function Labelled({ label, name, value }: { label: string; name: string; value: string }): JSX.Element {
  const [before, after] = label.split("{name}");
  return (
    <>
      {before}
      {after !== undefined && (
        <strong class="mono">
          <Visible text={name} />
        </strong>
      )}
      {after}{" "}
      <span class="mono value">
        <Visible text={value} />
      </span>
    </>
  );
}
