import { expect, test } from "vitest";
import { spans } from "./ansi";
import { settled } from "./terminalText";

test("a progress bar leaves its last state, and no sequence but a colour stays", () => {
  expect(settled("10%\r50%\r\u001b[2Kdone\r\nnext\r\n")).toBe("done\nnext\n");
  expect(settled("\u001b]8;;http://a\u0007link\u001b]8;;\u0007 \u001b[?25l\u001b[31mred")).toBe(
    "link \u001b[31mred",
  );
});

test("every kind of colour becomes a class", () => {
  const text = "\u001b[1;31ma\u001b[0;38;5;46mb\u001b[38;2;20;40;250mc\u001b[0;30;43md\u001b[0;37m<e>";
  expect(spans(text)).toEqual([
    { text: "a", classes: "ansi-red ansi-bold" },
    { text: "b", classes: "ansi-green" },
    { text: "c", classes: "ansi-blue" },
    { text: "d", classes: "ansi-yellow ansi-marked" },
    { text: "<e>", classes: "" },
  ]);
});
