import { expect, test } from "vitest";
import { addressIn, type Editor } from "./editors";
import { findPaths, targetOfLink } from "./findPaths";

const found = (text: string): string[] =>
  findPaths(text).map(({ path, line, start, end }) =>
    `${text.slice(start, end)} > ${path} ${line ?? ""}`.trim(),
  );

test.each([
  ["See src/café/app.ts.", "src/café/app.ts > src/café/app.ts"],
  ["(at app.py:12:5)", "app.py:12:5 > app.py 12"],
  ["in /home/me/a.zig:3-9, then", "/home/me/a.zig:3-9 > /home/me/a.zig 3"],
  ["../lib/a.rs#L7-L9", "../lib/a.rs#L7-L9 > ../lib/a.rs 7"],
  ["src/a.ts(4,10): error", "src/a.ts(4,10) > src/a.ts 4"],
  ['File "pkg/a.py", line 31, in main', "pkg/a.py > pkg/a.py 31"],
  ["look at @docs/plan.md", "@docs/plan.md > docs/plan.md"],
  ["app/(shop)/[id]/page.tsx", "app/(shop)/[id]/page.tsx > app/(shop)/[id]/page.tsx"],
  ["the Makefile", "Makefile > Makefile"],
  ["under web/src/ now", "web/src/ > web/src/"],
  ["bin/deploy:8", "bin/deploy:8 > bin/deploy 8"],
])("%s holds a path", (text, expected) => expect(found(text)).toEqual([expected]));

test.each([
  "and/or, e.g. 3.14, 1/2, v1.2.3, 12:30, 2026/01/",
  "Node.js, console.log, res.json(), process.env, a.b",
  "https://example.com/a.js, example.com/a.html, localhost:3000/a.js, me@mail.sh",
  "/compact, GET /api/users, /x/, </div>",
])("%s holds none", (text) => expect(found(text)).toEqual([]));

test("a link leads to a file unless it has a scheme", () => {
  expect(["a%20b.md#L3", "file:///a/b.ts:4", "app.ts:5", "100%"].map(targetOfLink)).toEqual([
    { path: "a b.md", line: 3 },
    { path: "/a/b.ts", line: 4 },
    { path: "app.ts", line: 5 },
    { path: "100%" },
  ]);
  expect(["#top", "https://a.b/c", "javascript:alert(1)", "//a.b/c"].filter(targetOfLink)).toEqual([]);
});

test("an editor's address keeps every character of a path", () => {
  const target = { path: "../a #1?&é.ts", line: 7 };
  expect(addressIn("vscode", "/p/src", target)).toBe("vscode://file/p/a%20%231%3F%26%C3%A9.ts:7");
  expect(addressIn("jetbrains", "/p/src", target)).toBe("idea://open?file=/p/a%20%231%3F%26%C3%A9.ts&line=7");
});

test("a file of another machine opens over ssh, and its destination stays one part of the address", () => {
  const address = (editor: Editor, destination: string) =>
    addressIn(editor, "/p", { path: "a.ts" }, destination);
  expect(address("cursor", "ssh://me@desk:22")).toBe("cursor://vscode-remote/ssh-remote+me@desk:22/p/a.ts:1");
  expect(address("zed", "a/b?c")).toBe("zed://ssh/a%2Fb%3Fc/p/a.ts");
  expect(address("jetbrains", "desk")).toBeUndefined();
});
