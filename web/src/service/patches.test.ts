import fc from "fast-check";
import { expect, test } from "vitest";
import { differOnlyByTokens, joinWindows, patched } from "./patches";

const id = fc.constantFrom("a", "b", "c");
const patch = fc.oneof(
  fc.record({ op: fc.constant("upsert"), value: fc.record({ id, text: fc.string() }) }),
  fc.record({ op: fc.constant("update"), id, fields: fc.record({ done: fc.boolean() }) }),
  fc.record({ op: fc.constant("append"), id, text: fc.string() }),
  fc.record({ op: fc.constant("remove"), id }),
);

test("a list under patches behaves as an ordered map, and is never changed in place", () => {
  const property = fc.property(fc.array(patch), (patches) => {
    const model = new Map();
    let list = [];
    for (const each of patches) {
      const held = model.get(each.id);
      if (each.op === "upsert") model.set(each.value.id, each.value);
      if (each.op === "update" && held) model.set(each.id, { ...held, ...each.fields });
      if (each.op === "append" && held) model.set(each.id, { ...held, text: held.text + each.text });
      if (each.op === "remove") model.delete(each.id);
      list = patched(Object.freeze(list.map(Object.freeze)), each);
      expect(list).toEqual([...model.values()]);
    }
  });
  fc.assert(property, { seed: 1 });
});

test("a token leaves the other items as they are, so that they are not drawn again", () => {
  const list = [
    { id: "a", text: "x" },
    { id: "b", text: "y" },
  ];
  expect(patched(list, { op: "append", id: "b", text: "z" })[0]).toBe(list[0]);
});

test("an element goes before the one that is named, and nowhere if that one is not held", () => {
  const list = [{ id: "a" }, { id: "c" }];
  const upsert = (before) => patched(list, { op: "upsert", value: { id: "b" }, before });
  expect(upsert("c").map((each) => each.id)).toEqual(["a", "b", "c"]);
  expect(upsert("z")).toBe(list);
});

const pane = (ids, earlier) => ({ thread: [...ids].map((id) => ({ id })), earlier });

test("a new window joins the pages already held only where they meet", () => {
  expect(joinWindows(pane("abcd", false), pane("cde", true))).toEqual(pane("abcde", false));
  expect(joinWindows(pane("ab", false), pane("xy", true))).toEqual(pane("xy", true));
  expect(joinWindows(pane("abc", true), pane("c", false))).toEqual(pane("c", false));
});

test("only more text in an item that streams passes for tokens", () => {
  const [said, saying] = [
    { id: "a", text: "Hi" },
    { id: "b", text: "On", streaming: true, note: false },
  ];
  const passes = (...after) => differOnlyByTokens([said, saying], after);
  expect(passes(said, { ...saying, text: "On it" })).toBe(true);
  expect(passes(said, { ...saying, text: "On it", streaming: false })).toBe(false);
  expect(passes(said, { ...saying, note: true })).toBe(false);
  expect(passes(said, { ...saying, id: "c" })).toBe(false);
  expect(passes({ ...said, text: "Hi!" }, saying)).toBe(false);
  expect(passes(said)).toBe(false);
});
