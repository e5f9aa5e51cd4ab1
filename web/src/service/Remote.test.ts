import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Hub } from "./Hub";

type Frame = Record<string, unknown>;

/** The service's end of a socket that the page has opened. */
class Socket {
  static all: Socket[] = [];
  readonly sent: Frame[] = [];
  onopen: (() => void) | null = null;
  onmessage: ((message: { data: string }) => void) | null = null;
  onclose: (() => void) | null = null;

  constructor(readonly url: string) {
    Socket.all.push(this);
  }

  send(frame: string | Blob): void {
    if (typeof frame === "string") this.sent.push(JSON.parse(frame));
  }

  close(): void {}

  async say(frame: Frame): Promise<void> {
    this.onmessage?.({ data: JSON.stringify(frame) });
    await vi.advanceTimersByTimeAsync(0);
  }

  welcome(fields: Frame = {}): Promise<void> {
    this.onopen?.();
    return this.say({ type: "welcome", now: 0, page: "one", credential: null, ...fields });
  }

  asked(type: string): Frame[] {
    return this.sent.filter((frame) => frame.type === type);
  }
}

const last = (): Socket => Socket.all.at(-1) as Socket;
const desk = (state: string): Frame => ({ type: "machines", machines: [{ name: "desk", state }] });
const PLACE = { cwd: "/", session: null, terminal: false };
const reload = vi.fn();

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal("WebSocket", Socket);
  vi.stubGlobal("location", { origin: "http://hub", hash: "", reload });
  Socket.all = [];
  localStorage.clear();
});
afterEach(() => void vi.useRealTimers());

async function signedIn(state: string): Promise<[Hub, Socket]> {
  const hub = new Hub("/");
  hub.store.save("secret", "ours");
  hub.connect();
  const socket = last();
  await socket.welcome();
  await socket.say(desk(state));
  return [hub, socket];
}

test("nothing that a machine says signs the page out, reloads it or gives it a credential", async () => {
  const [hub] = await signedIn("connected");
  const remote = hub.on("desk");
  for (const code of ["bad_token", "bad_version", "revoked"]) {
    await last().welcome({ page: code, credential: "theirs" });
    last().onclose?.();
    await vi.advanceTimersByTimeAsync(1000);
    await last().say({ type: "error", id: null, error: { code, subject: "revoked" } });
    expect(remote.status.value).toBe("offline");
    await vi.advanceTimersByTimeAsync(1000);
  }
  await last().welcome();
  expect([last().url, last().sent[0]?.token]).toEqual(["ws://hub/machines/desk/ws", "ours"]);
  expect([hub.status.value, hub.store.load("secret")]).toEqual(["online", "ours"]);
  expect(reload).not.toHaveBeenCalled();
});

test("a command waits for a machine's first welcome, and no socket is tried while it is out of reach", async () => {
  const [hub, socket] = await signedIn("connected");
  const outcome = hub
    .on("desk")
    .call({ type: "list_projects" })
    .catch((failure) => failure);
  await last().welcome();
  expect(last().asked("list_projects")).toHaveLength(1);
  await socket.say(desk("unreachable"));
  expect(await outcome).toMatchObject({ code: "offline", subject: "desk" });
  await vi.advanceTimersByTimeAsync(10_000);
  expect(Socket.all).toHaveLength(2);
  await socket.say(desk("connected"));
  expect(Socket.all).toHaveLength(3);
});

test("a message whose reply was cut goes to the hub under its id, and the next does not overtake it", async () => {
  const [hub, socket] = await signedIn("connected");
  const outbox = hub.on("desk").outboxOf("run");
  await last().welcome();
  outbox.send("first", [], PLACE);
  await vi.advanceTimersByTimeAsync(0);
  const prompt = last().asked("send")[0]?.prompt;
  await socket.say(desk("unreachable"));
  const [hold] = socket.asked("hold_message");
  expect(hold).toMatchObject({ machine: "desk", text: "first", prompt });
  await socket.say({ type: "held", held: [{ id: prompt, run: "run", state: "waiting" }] });
  await socket.say({ type: "reply", id: hold?.id, value: { id: prompt } });
  expect(outbox.unsent.value).toEqual([]);

  await socket.say(desk("connected"));
  await last().welcome();
  outbox.send("second", [], PLACE);
  await vi.advanceTimersByTimeAsync(0);
  expect([last().asked("send"), socket.asked("hold_message")[1]?.text]).toEqual([[], "second"]);
});

test("a message on a link that stalls goes to the hub within seconds, but a slow upload is waited for", async () => {
  const [hub, socket] = await signedIn("connected");
  const remote = hub.on("desk");
  await last().welcome();
  remote.outboxOf("run").send("stalled", [], PLACE);
  await vi.advanceTimersByTimeAsync(3000);
  expect(socket.asked("hold_message")).toMatchObject([{ text: "stalled" }]);

  await last().welcome();
  remote.upload(new Blob(["image"]));
  for (let seconds = 0; seconds < 60; seconds += 5) {
    await socket.say(desk("connected"));
    await vi.advanceTimersByTimeAsync(5000);
  }
  expect(remote.status.value).toBe("online");
});

test("a message that the hub refuses to hold stays here, and goes when the machine is back", async () => {
  const [hub, socket] = await signedIn("unreachable");
  hub.on("desk").outboxOf("run").send("kept", [], PLACE);
  await vi.advanceTimersByTimeAsync(0);
  await socket.say({ type: "error", id: socket.asked("hold_message")[0]?.id, error: { code: "limit" } });
  await socket.say(desk("connected"));
  await last().welcome();
  expect(last().asked("send")).toMatchObject([{ text: "kept" }]);
});

test("an older machine is sent no choice that it would ignore, and is named when it lacks a command", async () => {
  const [hub] = await signedIn("connected");
  const { call } = hub.on("desk");
  const tooOld = { code: "too_old", subject: "desk" };
  const sandboxed = call({ type: "open", folder: "/", sandbox: true }).catch((failure) => failure);
  await last().welcome({ choices: [] });
  expect(await sandboxed).toMatchObject(tooOld);
  call({ type: "open", folder: "/", mode: "plan", sandbox: false, variables: {} });
  expect(last().asked("open")).toMatchObject([{ mode: "plan" }]);

  const started = call({ type: "start", folder: "/", text: "Hello" }).catch((failure) => failure);
  const error = { code: "bad_message", subject: "Invalid value 'start' - at `$.type`" };
  await last().say({ type: "error", id: last().asked("start")[0]?.id, error });
  expect(await started).toMatchObject(tooOld);
});

test("an answer is said to be too late if the hub already holds another", async () => {
  const [hub, socket] = await signedIn("unreachable");
  const { answers } = hub.on("desk");
  answers.deliver({ type: "answer", run: "r", request: "q", decision: "deny" });
  await vi.advanceTimersByTimeAsync(0);
  const value = { id: "r-q", decision: "allow", text: "", state: "waiting" };
  for (const { id } of socket.asked("hold_answer")) await socket.say({ type: "reply", id, value });
  expect(answers.unsent.value).toEqual([]);
  expect(answers.failed.value).toMatchObject([{ answer: { decision: "deny" }, why: "settled" }]);
});
