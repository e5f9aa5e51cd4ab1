import { signal } from "@preact/signals";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { Connection } from "./Connection";
import { SharedDraft } from "./SharedDraft";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const settle = (): Promise<unknown> => vi.advanceTimersByTimeAsync(10_000);

/** A browser of its own. Word of the service's copy reaches it `lag` milliseconds late. */
function device(kept: { value: string; subscribe(hear: (text: string) => void): void }, lag = 0) {
  const [stored, status, box] = [new Map<string, unknown>(), signal("online"), signal("")];
  const connection = {
    store: { load: (key: string) => stored.get(key), save: stored.set.bind(stored) },
    status,
    stateOf: async () => ({ draft: kept.value }),
    call: async ({ text }: { text: string }) => {
      kept.value = text;
    },
  };
  const shared = new SharedDraft("run", connection as unknown as Connection, box, (text) => {
    box.value = text;
  });
  kept.subscribe((text) => setTimeout(() => status.peek() === "online" && shared.hear(text), lag));
  function type(text: string): void {
    shared.edited();
    box.value = text;
  }
  return { box, status, shared, type };
}

test("a draft follows the person to another device, and goes from both once it is sent", async () => {
  const kept = signal("");
  const [desk, phone] = [device(kept), device(kept)];
  desk.type("half a");
  await settle();
  phone.type(`${phone.box.value} thought`);
  await settle();
  expect(desk.box.value).toBe("half a thought");
  desk.type("");
  await settle();
  expect([kept.value, phone.box.value]).toEqual(["", ""]);
});

test("what was typed offline is joined to what another device wrote meanwhile", async () => {
  const kept = signal("");
  const [desk, phone] = [device(kept), device(kept)];
  await settle();
  phone.status.value = "offline";
  phone.type("from the train");
  desk.type("from the desk");
  await settle();
  phone.status.value = "online";
  phone.shared.push();
  await settle();
  for (const each of [kept, desk.box, phone.box]) expect(each.value).toBe("from the desk\n\nfrom the train");
});

test("two devices that type at once lose nothing", async () => {
  const kept = signal("");
  const [desk, phone] = [device(kept), device(kept)];
  desk.type("oak");
  await vi.advanceTimersByTimeAsync(300);
  phone.type("ash");
  await settle();
  for (const each of [kept, desk.box, phone.box]) expect(each.value).toBe("oak\n\nash");
});

test("late word of one's own earlier text does not bring back a message that was sent", async () => {
  const kept = signal("");
  const desk = device(kept, 900);
  for (const text of ["use", "use oak", ""]) {
    desk.type(text);
    await vi.advanceTimersByTimeAsync(700);
  }
  await settle();
  expect([kept.value, desk.box.value]).toEqual(["", ""]);
});
