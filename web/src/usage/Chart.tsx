import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { tint } from "../design/Breakdown";
import { modelName } from "../wording/format";
import { t } from "../wording/history";
import { amount, type Column, columnsOf, lacksTokens, type Measure, ticksUpTo } from "./series";
import type { Summed } from "./sums";

const MOST_SERIES = 5;
const DATE_LABELS = 5;

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** Stacked by model. Pointing at a column gives its figures in the legend. */
export function Chart({
  report,
  measure,
  name,
}: {
  report: Summed;
  measure: Measure;
  name: string;
}): JSX.Element {
  const [pointed, setPointed] = useState("");
  const series = report.models.slice(0, MOST_SERIES).map((model) => model.name);
  const { unit, columns } = columnsOf(report.days, series, measure);
  const ticks = ticksUpTo(Math.max(...columns.map((column) => sum(column.values))));
  const percent = (value: number): string => `${(100 * value) / (ticks.at(-1) ?? 1)}%`;
  const figure = measure === "cost" ? t.common.dollars : t.common.compact;
  const date = ({ day }: Column): string =>
    t.common.date(
      day,
      unit === "day" ? { month: "short", day: "numeric" } : { month: "short", year: "numeric" },
    );
  const column = columns.find((each) => each.day === pointed);
  const every = Math.ceil(columns.length / DATE_LABELS);

  const legend = report.models.slice(0, MOST_SERIES + 1).map((model, index) => {
    const models = index < MOST_SERIES ? [model] : report.models.slice(MOST_SERIES);
    const value = column?.values[index] ?? sum(models.map((each) => amount(each, measure)));
    const isUnknown = models.every((each) => (measure === "cost" ? each.cost === null : lacksTokens(each)));
    return (
      <li key={model.name}>
        <span class="dot" style={{ background: tint(index) }} />{" "}
        <span class="muted">
          {models.length > 1 ? t.usage.otherModels : modelName(model.name) || t.usage.unnamedModel}
        </span>{" "}
        {isUnknown ? t.usage.unknown : figure(value)}
      </li>
    );
  });

  return (
    <figure class="chart">
      <figcaption>
        <strong>{column ? `${date(column)} · ${figure(sum(column.values))}` : t.usage.over[unit]}</strong>
      </figcaption>
      <div
        class="plot"
        role="img"
        aria-label={t.usage.chart(name)}
        onPointerLeave={(event) => event.pointerType === "mouse" && setPointed("")}
      >
        {ticks.map((tick) => (
          <div key={tick} class="gridline muted" style={{ bottom: percent(tick) }}>
            <span>{figure(tick)}</span>
          </div>
        ))}
        {columns.map((each, place) => (
          <div
            key={each.day}
            class={each === column ? "slot pointed" : "slot"}
            onPointerEnter={() => setPointed(each.day)}
          >
            {each.values.map(
              (value, index) =>
                value > 0 && <span key={index} style={{ background: tint(index), height: percent(value) }} />,
            )}
            {place % every === Math.floor(every / 2) && <time class="muted">{date(each)}</time>}
          </div>
        ))}
      </div>
      <ul class="legend plain-list">{legend}</ul>
    </figure>
  );
}
