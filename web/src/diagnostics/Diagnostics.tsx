import { withCode } from "../design/withCode";
import "./diagnostics.css";
import { RotateCw } from "lucide-preact";
import type { JSX } from "preact";
import { Button } from "../design/buttons";
import { Fold } from "../design/Fold";
import type { HistoryHealth } from "../protocol";
import { Awaiting } from "../screens/Awaiting";
import { Heading, Section } from "../screens/layout";
import { useService } from "../service/context";
import { useLookup, usePolled } from "../service/useLookup";
import { t } from "../wording/history";

export function Diagnostics(): JSX.Element {
  const findings = useLookup({ type: "diagnose" });
  const health = usePolled({ type: "check_history" });
  const faultsFirst = findings.value?.toSorted((a, b) => Number(!a.remedy) - Number(!b.remedy));
  return (
    <>
      <Heading title={t.places.diagnostics} about={t.diagnostics.about}>
        <Button
          icon={RotateCw}
          label={t.diagnostics.again}
          busy={!findings.current}
          onClick={findings.refresh}
        />
      </Heading>
      <Section title={t.diagnostics.setUp}>
        <Awaiting lookup={findings} />
        {faultsFirst && (
          <ul class="findings card plain-list">
            {faultsFirst.map(({ subject, fact, remedy }, index) => (
              <li key={index}>
                <strong>{t.diagnostics.subject(subject)}</strong>
                <div class="wrapped">
                  <p class={remedy ? undefined : "muted"}>{withCode(t.told(fact))}</p>
                  {remedy && (
                    <p>
                      <strong>{t.diagnostics.remedy}</strong> {withCode(t.told(remedy))}
                    </p>
                  )}
                </div>
                <span class={`status ${remedy ? "failed" : "ready"}`}>
                  {remedy ? t.diagnostics.fault : t.diagnostics.ok}
                </span>
              </li>
            ))}
          </ul>
        )}
      </Section>
      <Section title={t.diagnostics.history}>
        <Awaiting lookup={health} />
        {health.value && <Health health={health.value} />}
      </Section>
    </>
  );
}

function Health({ health }: { health: HistoryHealth }): JSX.Element {
  const { withTilde } = useService();
  const { files, index_path, index_bytes, counts, troubles, unknown_registry_fields: fields } = health;
  const figures = [
    [t.diagnostics.files, t.common.number(files)],
    ...Object.entries(t.diagnostics.troubles).map(([kind, name]) => [
      name,
      t.common.number(counts[kind] ?? 0),
    ]),
    [t.diagnostics.unreadableEntries, t.common.number(health.unreadable_registry_files)],
    [t.diagnostics.unknownFields, fields.length ? `${fields.length} (${fields.join(", ")})` : "0"],
    [
      t.diagnostics.index,
      `${t.common.bytes(index_bytes)}, ${index_path ? withTilde(index_path) : t.diagnostics.temporaryIndex}`,
    ],
  ];
  return (
    <div class="sheet card stack">
      <dl class="figures">
        {figures.map(([name, figure]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd class="wrapped">{figure}</dd>
          </div>
        ))}
      </dl>
      {troubles.length > 0 && (
        <Fold label={t.diagnostics.which}>
          <ul class="plain-list stack">
            {troubles.map(({ path, kind, detail }) => (
              <li key={path}>
                <p class="mono wrapped">{withTilde(path)}</p>
                <p class="aside muted">
                  {kind === "damaged"
                    ? t.diagnostics.skipped(Number(detail))
                    : t.told(detail) || t.diagnostics.troubles[kind]}
                </p>
              </li>
            ))}
          </ul>
        </Fold>
      )}
    </div>
  );
}
