/** The one websocket. It signs in, matches replies to commands, and comes back by itself. */

import { batch, signal } from "@preact/signals";
import { deviceName } from "../browser/deviceName";
import { ROOT } from "../browser/root";
import {
  type ClientCommand,
  type Hello,
  type Power,
  PROTOCOL_VERSION,
  type Problem,
  type ServiceEvent,
  type Welcome,
} from "../protocol";
import {
  currentProof,
  offer,
  type Proof,
  proofAccepted,
  proofRefused,
  takeSecretFromAddress,
} from "./Credentials";
import { setClock } from "./clock";
import { paced } from "./pace";

export type FailureCode = Problem["code"] | "offline";

export class Failure extends Error {
  constructor(
    readonly code: FailureCode,
    readonly subject = "",
    readonly details: string[] = [],
    readonly powers: Power[] = [],
  ) {
    super(code);
  }
}

export function asFailure(error: unknown): Failure {
  return error instanceof Failure ? error : new Failure("internal", String(error));
}

export const status = signal<"connecting" | "online" | "offline" | "signedOut">("connecting");
export const welcome = signal<Welcome | undefined>(undefined);

/** Why a pairing code was refused, or that this device was revoked. */
export const pairingFailure = signal<Failure | undefined>(undefined);
/** Whether a pairing link was opened here though this browser is signed in. */
export const leftCodeUnused = signal(false);

const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 800;
// A proxy or a sleeping phone can leave a socket dead without closing it.
const QUIET_MS = 15_000;
const ANSWER_MS = 10_000;
// When a person is waiting, a needless reconnection costs less than the doubt.
const URGENT_ANSWER_MS = 2000;

const UPLOAD_BYTES = 4096;

const listeners = new Set<(event: ServiceEvent) => void>();
const pending = new Map<number, { resolve(value: unknown): void; reject(failure: Failure): void }>();
const patches = paced<ServiceEvent>((events) => batch(() => events.forEach(announce)));
let socket: WebSocket | undefined;
let knocking: AbortController | undefined;
let nextId = 1;
let retryMs = FIRST_RETRY_MS;
let heardAt = 0;
let scheduled: (() => void) | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

/** Hears every event. A `welcome` means a new connection, on which nothing is watched yet. */
export function listen(listener: (event: ServiceEvent) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** For a command that must arrive: if it failed because the service is away, `retry` is called at its return. */
export function retryAtReturn(error: unknown, retry: () => void): void {
  if (asFailure(error).code !== "offline") return;
  const stop = listen((event) => {
    if (event.type !== "welcome") return;
    stop();
    retry();
  });
}

export function call<Value = null>(command: ClientCommand): Promise<Value> {
  return exchange((id) => JSON.stringify({ ...command, id }, wellFormed));
}

/** Gives the id under which one `send` on this connection can cite the image. */
export async function upload(image: Blob): Promise<string> {
  const head = new DataView(new ArrayBuffer(4));
  const reply = await exchange<{ image: string }>((id) => {
    head.setUint32(0, id);
    return new Blob([head, image]);
  });
  return reply.image;
}

/** For a command whose failure the next connection repairs. */
export function tell(command: ClientCommand): void {
  call(command).catch(() => {});
}

export function connect(): void {
  takeSecretFromAddress();
  addEventListener("hashchange", () => takeSecretFromAddress() && open());
  // Another tab may have signed in.
  addEventListener("storage", () => status.value === "signedOut" && open());
  addEventListener("online", wake);
  addEventListener("offline", wake);
  document.addEventListener("resume", wake);
  document.addEventListener("visibilitychange", () => document.hidden || wake());
  open();
}

export function pairWith(code: string): void {
  pairingFailure.value = undefined;
  offer({ pair: code });
  open();
}

function exchange<Value>(encode: (id: number) => string | Blob): Promise<Value> {
  return new Promise((resolve, reject) => {
    if (status.peek() !== "online" || !socket) return reject(new Failure("offline"));
    const id = nextId++;
    pending.set(id, { resolve, reject });
    socket.send(encode(id));
  });
}

// The service refuses half an emoji, which a cut paste can leave.
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
}

function schedule(action: () => void, delayMs: number): void {
  clearTimeout(timer);
  scheduled = action;
  timer = setTimeout(action, delayMs);
}

function open(): void {
  drop();
  const proof = currentProof();
  if (proof === undefined) {
    status.value = "signedOut";
    return;
  }
  if (status.value === "online") status.value = "connecting";
  const opened = new WebSocket(`${location.origin.replace(/^http/, "ws")}${ROOT}ws`);
  const hello: Hello = { type: "hello", ...proof, protocol: PROTOCOL_VERSION, device: deviceName() };
  opened.onopen = () => opened.send(JSON.stringify(hello));
  opened.onmessage = (message) => receive(JSON.parse(message.data), proof);
  opened.onclose = lost;
  socket = opened;
  schedule(lost, ANSWER_MS);
}

/**
 * Opens a socket only once the service answers a plain request. Firefox delays each socket to an address
 * where the last ones failed, by up to a minute, but holds no failed request against it.
 */
function knock(): void {
  drop();
  const attempt = new AbortController();
  knocking = attempt;
  schedule(lost, ANSWER_MS);
  fetch(ROOT, { method: "HEAD", cache: "no-store", redirect: "manual", signal: attempt.signal })
    .then(
      // A proxy answers 502 to 504 in the place of a service that is down.
      (response) => (response.status < 502 ? open : lost),
      () => lost,
    )
    .then((next) => attempt.signal.aborted || next());
}

function drop(): void {
  clearTimeout(timer);
  knocking?.abort();
  if (socket) {
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    socket = undefined;
  }
  for (const { reject } of pending.values()) reject(new Failure("offline"));
  pending.clear();
}

function lost(): void {
  drop();
  status.value = "offline";
  schedule(knock, retryMs);
  retryMs = Math.min(retryMs * 1.3, LAST_RETRY_MS);
}

/** Makes sure of the connection now. */
export function wake(): void {
  if (status.value === "online") probe(URGENT_ANSWER_MS);
  else if (status.value === "offline") knock();
}

function checkQuiet(): void {
  const leftMs = heardAt + QUIET_MS - performance.now();
  if (leftMs > 0) schedule(checkQuiet, leftMs);
  else probe();
}

function probe(patienceMs = ANSWER_MS): void {
  const isUploading = (socket?.bufferedAmount ?? 0) > UPLOAD_BYTES;
  tell({ type: "ping" });
  if (isUploading) awaitAnswer(Number.POSITIVE_INFINITY);
  else schedule(lost, patienceMs);
}

// The ping waits behind an upload, which is no silence for as long as it moves.
function awaitAnswer(unsentBefore: number): void {
  const unsent = socket?.bufferedAmount ?? 0;
  const moving = unsent > 0 && unsent < unsentBefore;
  schedule(moving ? () => awaitAnswer(unsent) : lost, moving ? ANSWER_MS / 2 : ANSWER_MS);
}

function receive(event: ServiceEvent, proof: Proof): void {
  // Not at each token, for which setting a timer is a real cost.
  if (scheduled !== checkQuiet) schedule(checkQuiet, QUIET_MS);
  heardAt = performance.now();
  if (event.type === "patches") patches.add(event);
  else {
    patches.flush();
    batch(() => handle(event, proof));
  }
}

function handle(event: ServiceEvent, proof: Proof): void {
  if (event.type === "welcome") welcomed(event, proof);
  else if (event.type === "error" && event.error.code === "bad_version") location.reload();
  else if (event.type === "error" && (status.peek() !== "online" || event.error.code === "revoked"))
    refused(proof, event.error);
  else if ((event.type === "reply" || event.type === "error") && event.id !== null) {
    const caller = pending.get(event.id);
    pending.delete(event.id);
    if (event.type === "reply") caller?.resolve(event.value);
    else {
      const { code, subject, details, powers } = event.error;
      caller?.reject(new Failure(code, subject, details, powers));
    }
  }
  announce(event);
}

function announce(event: ServiceEvent): void {
  for (const listener of listeners) listener(event);
}

function welcomed(event: Welcome, proof: Proof): void {
  // After an upgrade, the parts of this page that load on demand are gone.
  if (welcome.value && welcome.value.page !== event.page) location.reload();
  if (proofAccepted(proof, event.credential).leftCodeUnused) leftCodeUnused.value = true;
  pairingFailure.value = undefined;
  setClock(event.now);
  retryMs = FIRST_RETRY_MS;
  welcome.value = event;
  status.value = "online";
}

function refused(proof: Proof, { code, subject }: Problem): void {
  drop();
  if (code !== "bad_token") pairingFailure.value = new Failure(code, subject);
  else if (subject === "revoked") pairingFailure.value = new Failure("revoked");
  proofRefused(proof);
  open();
}
