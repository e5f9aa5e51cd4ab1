import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { paced } from "./pace";

let busyMs = 0;

beforeEach(() => {
  vi.useFakeTimers({
    toFake: ["setTimeout", "clearTimeout", "Date", "requestAnimationFrame", "cancelAnimationFrame"],
  });
  // Drawing holds the thread, so it moves the clock and runs no timer.
  busyMs = 0;
  vi.spyOn(performance, "now").mockImplementation(() => Date.now() + busyMs);
});

afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

function device(drawMs: number) {
  const drawn: number[][] = [];
  const pace = paced<number>((events) => {
    drawn.push(events);
    busyMs += drawMs;
  });
  async function send(event: number, thenMs = 0): Promise<void> {
    pace.add(event);
    await Promise.resolve();
    await vi.advanceTimersByTimeAsync(thenMs);
  }
  return { drawn, pace, send };
}

test("a device that keeps up draws each event as it comes", async () => {
  const { drawn, pace } = device(1);
  for (const event of [1, 2, 3]) {
    pace.add(event);
    expect(drawn.at(-1)).toEqual([event]);
    await vi.advanceTimersByTimeAsync(5);
  }
});

test("a slow device draws together what came while it rested", async () => {
  const { drawn, send } = device(20);
  for (const event of [1, 2, 3, 4]) await send(event, 5);
  expect(drawn).toEqual([[1], [2, 3, 4]]);
});

test("a rest ends at the next frame", async () => {
  const { drawn, send } = device(5000);
  await send(1);
  await send(2);
  expect(drawn).toEqual([[1]]);
  vi.advanceTimersToNextFrame();
  expect(drawn).toEqual([[1], [2]]);
});

test("in a page that draws no frame, a rest lasts 100 ms at most", async () => {
  vi.spyOn(globalThis, "requestAnimationFrame").mockReturnValue(0);
  const { drawn, send } = device(5000);
  await send(1);
  await send(2, 99);
  expect(drawn).toEqual([[1]]);
  await vi.advanceTimersByTimeAsync(1);
  expect(drawn).toEqual([[1], [2]]);
});

test("a flush draws what is held at once, and only once", async () => {
  const { drawn, pace, send } = device(20);
  await send(1);
  await send(2);
  pace.flush();
  expect(drawn).toEqual([[1], [2]]);
  await vi.advanceTimersByTimeAsync(1000);
  expect(drawn).toEqual([[1], [2]]);
});

test("events that can wait are drawn together in the next frame, or with a token that comes first", () => {
  const { drawn, pace } = device(0);
  for (const event of [1, 2]) pace.addByNextFrame(event);
  expect(drawn).toEqual([]);
  vi.advanceTimersToNextFrame();
  pace.addByNextFrame(3);
  pace.add(4);
  vi.advanceTimersToNextFrame();
  expect(drawn).toEqual([
    [1, 2],
    [3, 4],
  ]);
});

test("a page that is hidden waits for no frame", () => {
  const { drawn, pace } = device(0);
  pace.addByNextFrame(1);
  vi.spyOn(document, "hidden", "get").mockReturnValue(true);
  document.dispatchEvent(new Event("visibilitychange"));
  expect(drawn).toEqual([[1]]);
  pace.addByNextFrame(2);
  expect(drawn).toEqual([[1], [2]]);
});
