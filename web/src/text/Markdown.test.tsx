import fc from "fast-check";
import { render } from "preact";
import { expect, test } from "vitest";
import { Markdown } from "./Markdown";
import { Visible } from "./Visible";

function draw(node, into = document.createElement("div")) {
  render(node, into);
  return into;
}

const documents = (pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 25 });

test("an answer drawn token by token equals the same answer drawn at once", () => {
  const pieces = [
    "word ",
    "\n",
    "\n\n",
    "- ",
    "1. ",
    "  ",
    "```",
    "# ",
    "> ",
    "**",
    "`",
    "|a|b|\n",
    "|-|-|\n",
    "---",
  ];
  const property = fc.property(documents(pieces), (tokens) => {
    const streamed = document.createElement("div");
    let text = "";
    for (const token of tokens) {
      text += token;
      draw(<Markdown text={text} streaming />, streamed);
    }
    draw(<Markdown text={text} streaming />, streamed);
    expect(streamed.innerHTML).toBe(draw(<Markdown text={text} streaming />).innerHTML);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("no text makes an element that loads, runs or submits anything", () => {
  const pieces = [
    "<img src=x>",
    "<form>",
    "<a href=x>",
    "![",
    "[",
    "a",
    "](",
    "javascript:x",
    "https://x.example",
    ")",
  ];
  const property = fc.property(documents([...pieces, "&lt;", "\n\n", "<", ">", " "]), (tokens) => {
    const page = draw(<Markdown text={tokens.join("")} />);
    expect(page.querySelector("img, form, input, script, iframe, [style], [src]")).toBeNull();
    for (const link of page.querySelectorAll("a"))
      expect(link.getAttribute("href")).toMatch(/^(https|mailto):/);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("raw HTML and entities read as they were meant", () => {
  const text = "a <b>c</b> &amp; `&amp;` 1 < 2";
  expect(draw(<Markdown text={text} />).textContent).toBe("a <b>c</b> & &amp; 1 < 2");
});

test("invisible and reordering characters are spelled out, and ordinary ones are not", () => {
  const shown = draw(<Visible text={"é 日本\t\n\r\u202e\u200b\u00a0\u3164\u{e0041}"} />).textContent;
  expect(shown).toBe("é 日本\t\nU+000DU+202EU+200BU+00A0U+3164U+E0041");
});

test("a long answer keeps its elements as it grows and ends, and so the reader's selection", () => {
  const page = document.createElement("div");
  const [paragraphs, words] = [[], []];
  for (let count = 0; count < 40; count++) {
    words.push(`Word ${count}`);
    draw(<Markdown text={words.join("\n\n")} streaming />, page);
    paragraphs.push(page.querySelector("p:last-child"));
  }
  draw(<Markdown text={words.join("\n\n")} />, page);
  expect(paragraphs.map((each) => page.contains(each) && each.textContent)).toEqual(words);
});
