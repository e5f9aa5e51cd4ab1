import { expect, test } from "vitest";
import { languageOf, splitLines } from "./colours";
import { highlight } from "./highlight";

test("a comment keeps its colour on each of its lines, and no tag of the code gets through", () => {
  expect(splitLines(highlight("/* a\n</span><b> */\nb", languageOf("src/a.b.TS")))).toEqual([
    '<span class="hljs-comment">/* a</span>',
    '<span class="hljs-comment">&lt;/span&gt;&lt;b&gt; */</span>',
    "b",
  ]);
});
