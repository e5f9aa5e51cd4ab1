import { expect, test } from "vitest";
import { previewTarget } from "./localLinks";

test("only a loopback address with a port is previewed", () => {
  expect(previewTarget("http://localhost:5173")).toEqual({ port: 5173, path: "/" });
  expect(previewTarget("http://[::1]:80/a?b#c")).toEqual({ port: 80, path: "/a?b#c" });
  expect(previewTarget("http://127.0.0.1:3000?tab=2")).toEqual({ port: 3000, path: "/?tab=2" });
  const others = ["http://localhost/", "http://localhost:80@example.org/", "https://localhost:8443/"];
  expect(others.filter(previewTarget)).toEqual([]);
});
