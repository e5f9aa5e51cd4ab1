import type { JSX } from "preact";

const TINTS = 6;

/** The colour of the nth part or series. */
export const tint = (index: number): string => `var(--series-${index % TINTS})`;

interface Props {
  parts: { name: string; value: number; figure: string }[];
  whole: number;
}

/** A bar in parts, and its legend with the figures. */
export function Breakdown({ parts, whole }: Props): JSX.Element {
  return (
    <>
      <div class="meter" aria-hidden="true">
        {parts.map(
          ({ name, value }, index) =>
            value > 0 && (
              <span key={name} style={{ background: tint(index), width: `${(100 * value) / whole}%` }} />
            ),
        )}
      </div>
      <dl class="figures">
        {parts.map(({ name, figure }, index) => (
          <div key={name}>
            <dt>
              <span class="dot" style={{ background: tint(index) }} /> {name}
            </dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}
