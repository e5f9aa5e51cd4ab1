import "./spend-table.css";
import type { ComponentChildren, JSX } from "preact";
import { arrowKeys } from "../design/arrowKeys";
import type { Spend } from "../protocol";
import { t } from "../wording/history";
import { amount, lacksTokens, type Measure, TOKEN_KINDS } from "./series";

export function costOf({ cost, unpriced_messages }: Spend): string {
  return cost === null ? t.usage.unknown : t.common.dollars(cost) + (unpriced_messages ? "+" : "");
}

export function tokensOf(spend: Spend, kind: (typeof TOKEN_KINDS)[number]): string {
  return lacksTokens(spend) ? t.usage.unknown : t.common.compact(spend[kind]);
}

interface Props {
  column: string;
  rows: { label: ComponentChildren; spend: Spend }[];
  /** What the bar under each name compares. */
  measure: Measure;
}

export function SpendTable({ column, rows, measure }: Props): JSX.Element {
  const most = Math.max(...rows.map((row) => amount(row.spend, measure))) || 1;
  return (
    <Sums columns={[column, t.usage.shortCost, ...Object.values(t.usage.tokens)]}>
      {rows.map(({ label, spend }, index) => (
        <tr key={index}>
          <th scope="row">
            {label}
            <span class="share" style={{ width: `${(100 * amount(spend, measure)) / most}%` }} />
          </th>
          <td>{costOf(spend)}</td>
          {TOKEN_KINDS.map((kind) => (
            <td key={kind} title={lacksTokens(spend) ? undefined : t.common.number(spend[kind])}>
              {tokensOf(spend, kind)}
            </td>
          ))}
        </tr>
      ))}
    </Sums>
  );
}

/** A table of figures. The children are its rows. */
export function Sums({ columns, children }: { columns: string[]; children: ComponentChildren }): JSX.Element {
  return (
    <div class="sums card" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody ref={arrowKeys}>{children}</tbody>
      </table>
    </div>
  );
}
