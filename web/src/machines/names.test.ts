import { expect, test } from "vitest";
import { isOlder, nameFor } from "./names";

test.each([
  ["desk", "desk"],
  [" me@desk.example.org ", "desk"],
  ["ssh://me@build-2:2222", "build-2"],
  ["me@192.168.1.20", "192-168-1-20"],
  ["fe80::1", "fe80-1"],
])("%s is named %s", (destination, name) => expect(nameFor(destination)).toBe(name));

test("versions are compared by their numbers", () => {
  expect([isOlder("0.9.0", "0.10.0"), isOlder("0.10.0", "0.9.0"), isOlder("1.0", "1.0")]).toEqual([
    true,
    false,
    false,
  ]);
});
