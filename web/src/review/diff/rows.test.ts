import fc from "fast-check";
import { expect, test } from "vitest";
import type { TextDiff } from "../../protocol";
import { rowsOf, textsOf } from "./rows";

const size = fc.nat(12);
const diffs = fc
  .tuple(fc.array(fc.tuple(size, size, size), { maxLength: 6 }), size)
  .map(([steps, tail]): TextDiff => {
    let at = 0;
    const replacements = steps.map(([kept, removed, added], index) => {
      at += kept + Math.min(index, 1) + added;
      const gone = Array.from({ length: added ? removed : removed + 1 }, (_, nth) => `old ${index}.${nth}`);
      return { at: at - added, added, removed: gone };
    });
    const lines = Array.from({ length: at + tail }, (_, index) => `new ${index}`);
    return { lines, replacements, was_unended: false, is_unended: false };
  });

test("the rows and their gaps account for each line once, under its number, and the hunks for each change", () => {
  const property = fc.property(diffs, fc.boolean(), fc.nat(40), (diff, isSplit, first) => {
    const texts = textsOf(diff);
    const rows = rowsOf(diff, [{ side: "old", first, last: first + 2 }], isSplit);
    for (const side of ["old", "new"] as const) {
      let number = 0;
      for (const row of rows) {
        const line = row.kind === "lines" ? row.lines.find((each) => each?.[side]) : undefined;
        if (row.kind === "gap") number += row.hidden.last - row.hidden.first + 1;
        else if (line) expect([line.text, line[side]]).toEqual([texts[side][number], ++number]);
      }
      expect(number).toBe(texts[side].length);
    }
    expect(new Set(rows.map(({ key }) => key)).size).toBe(rows.length);
    const inHunks = rows.flatMap((row) => (row.kind === "gap" ? (row.hunk ?? []) : []));
    if (texts.old.length && texts.new.length) expect(inHunks).toEqual([...diff.replacements.keys()]);
  });
  fc.assert(property, { seed: 1 });
});
