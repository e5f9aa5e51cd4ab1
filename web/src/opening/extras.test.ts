import { expect, test } from "vitest";
import { readExtras } from "./extras";

test("variables are read as a .env file writes them", () => {
  const pasted = '# Keys\r\nexport A="x=y"\r\n\r\n  B = \'two words\' \nC=\nD="unclosed\nA2=#kept';
  expect(readExtras("", pasted).variables).toEqual({
    A: "x=y",
    B: "two words",
    C: "",
    D: '"unclosed',
    A2: "#kept",
  });
});

test.each(["NAME", "=value", "two words=value"])("the line %s is refused by name", (line) => {
  expect(() => readExtras("", `A=1\n${line}`)).toThrow(
    expect.objectContaining({ subject: expect.stringContaining(line) }),
  );
});

test("each line that is not blank names a folder", () => {
  expect(readExtras("~/a b\n \n  /c\n", "").extra_folders).toEqual(["~/a b", "/c"]);
});
