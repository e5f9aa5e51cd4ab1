import { render } from "preact";
import { expect, test } from "vitest";
import { Fold } from "./Fold";

test("a fold that started open for a field's value stays open while that field is emptied", () => {
  const page = document.createElement("div");
  for (const value of ["/opt/etabli", ""])
    render(
      <Fold label="More options" startsOpen={value !== ""}>
        <input value={value} />
      </Fold>,
      page,
    );
  expect(page.querySelector("details")?.hasAttribute("open")).toBe(true);
});
