import { batch, signal } from "@preact/signals";
import { deviceName } from "../browser/deviceName";
import { socketTo } from "../browser/socket";
import type { Store } from "../browser/storage";
import {
  type ClientCommand,
  type Hello,
  PROTOCOL_VERSION,
  type Problem,
  type Replies,
  type RunState,
  type ServiceEvent,
  type Uploaded,
  type Welcome,
} from "../protocol";
import { Clock } from "./Clock";
import type { Proof } from "./Credentials";
import { asFailure, Failure } from "./Failure";
import { paced } from "./pace";
import { bringsTokens } from "./patches";

/** The command of that type. Given one as an argument, the compiler infers `Type`, and so its reply. */
export type Command<Type extends keyof Replies> = { type: Type } & Extract<ClientCommand, { type: Type }>;

const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 800;
// A proxy or a sleeping phone can leave a socket dead without closing it, so a quiet one is pinged.
const QUIET_MS = 15_000;
const ANSWER_MS = 10_000;
// A shorter wait, for when the person has just acted. Reconnecting for nothing is better than leaving them waiting.
const URGENT_ANSWER_MS = 2000;
// With more than this still to send, the socket is busy with an upload.
const UPLOAD_BYTES = 4096;

// The service refuses half an emoji, which a cut paste can leave.
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
}

/** The websocket to one service. It signs in, matches replies to commands, and reconnects by itself. */
export abstract class Connection {
  readonly status = signal<"connecting" | "online" | "offline" | "signedOut">("connecting");
  readonly welcome = signal<Welcome | undefined>(undefined);
  readonly clock = new Clock();
  private readonly listeners = new Set<(event: ServiceEvent) => void>();
  private readonly pending = new Map<number, { resolve(value: unknown): void; reject(why: Failure): void }>();
  private readonly pace = paced<ServiceEvent>((events) => batch(() => events.forEach(this.announce)));
  /** The commands that wait for another machine's first welcome. */
  private early: (() => void)[] = [];
  private socket: WebSocket | undefined;
  private offered: WebSocket | undefined;
  private reaching: AbortController | undefined;
  private nextId = 1;
  private retryMs = FIRST_RETRY_MS;
  private heardAt = 0;
  private uploads = 0;
  private scheduled: { action(): void; timer: ReturnType<typeof setTimeout> } | undefined;

  /**
   * `root` is the service's path on the page's host, with its last slash. Its websocket is `ws` under that.
   * `machine` is null for the hub.
   */
  constructor(
    readonly root: string,
    readonly store: Store,
    readonly machine: string | null,
  ) {}

  /** What to sign in with. With nothing, the browser is signed out. */
  protected abstract nextProof(): Proof | undefined;
  /** Whether it is worth opening a socket again. */
  protected abstract isUp(signal: AbortSignal): Promise<boolean>;
  protected abstract onWelcome(event: Welcome, proof: Proof): void;
  /** The service has refused the `hello`, or has since withdrawn its welcome. */
  protected abstract onTurnedAway(problem: Problem, proof: Proof): void;

  protected get shouldRetry(): boolean {
    return true;
  }

  /** Throws if the service, as its welcome describes it, would misread the command. */
  protected vet(_command: ClientCommand): void {}

  protected failureOf({ code, subject, powers }: Problem): Failure {
    return new Failure(code, subject, powers);
  }

  connect(): void {
    addEventListener("online", this.check);
    addEventListener("offline", this.check);
    document.addEventListener("resume", this.check);
    document.addEventListener("visibilitychange", () => document.hidden || this.check());
    this.start();
  }

  /** A socket that was opened ahead of time, for the first connection. */
  offerSocket(socket: WebSocket): void {
    this.offered = socket;
  }

  protected start(): void {
    this.open();
  }

  /** Hears every event, until the result is called. After a `welcome`, nothing is watched yet. */
  readonly listen = (listener: (event: ServiceEvent) => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** Sends a command and gives its reply. `signal` cancels it, if it is one that the service can cancel. */
  readonly call = <Type extends keyof Replies>(
    command: Command<Type>,
    signal?: AbortSignal,
  ): Promise<Replies[Type]> =>
    this.exchange((id) => {
      this.vet(command);
      signal?.addEventListener(
        "abort",
        () => this.pending.has(id) && this.tell({ type: "cancel", command: id }),
      );
      return JSON.stringify({ ...command, id }, wellFormed);
    });

  /** Sends a command whose failure does not matter, or is repaired by the next connection. */
  readonly tell = (command: ClientCommand): void => void this.call(command).catch(() => {});

  /** Sends a command that must arrive: if the service is away, `retry` is called when it is back. */
  insist(command: ClientCommand, retry = (): void => this.insist(command)): void {
    this.call(command).catch((error) => {
      if (asFailure(error).code !== "offline") return;
      const stop = this.listen((event) => {
        if (event.type !== "welcome") return;
        stop();
        retry();
      });
    });
  }

  /** Gives the id under which one `send` on this connection can cite the image. */
  async upload(image: Blob): Promise<string> {
    const head = new DataView(new ArrayBuffer(4));
    this.uploads++;
    const reply = await this.exchange<Uploaded>((id) => {
      head.setUint32(0, id);
      return new Blob([head, image]);
    }).finally(() => this.uploads--);
    return reply.image;
  }

  /** A run's state at this moment, or undefined if the service has forgotten the run. */
  stateOf(run: string): Promise<RunState | undefined> {
    return this.call({ type: "show", run }).catch((error) => {
      if (asFailure(error).code !== "unknown_run") throw error;
      return undefined;
    });
  }

  /** Tests the connection now, or tries to restore it, without waiting for a timer. */
  readonly check = (): void => {
    if (this.status.value === "online") this.ping(URGENT_ANSWER_MS);
    else if (this.status.value === "offline") this.reconnect();
  };

  private exchange<Value>(encode: (id: number) => string | Blob): Promise<Value> {
    return new Promise((resolve, reject) => {
      const send = (): void => {
        try {
          if (this.status.peek() !== "online" || !this.socket) throw this.offline();
          const id = this.nextId++;
          this.socket.send(encode(id));
          this.pending.set(id, { resolve, reject });
        } catch (error) {
          reject(error);
        }
      };
      // Another machine's socket opens at its first command, so that command waits for the welcome instead of
      // failing.
      if (this.machine && this.status.peek() === "connecting") this.early.push(send);
      else send();
    });
  }

  private offline(): Failure {
    return new Failure("offline", this.machine ?? "");
  }

  private setStatus(status: "online" | "offline"): void {
    this.status.value = status;
    for (const send of this.early.splice(0)) send();
  }

  /** There is one timer, so this replaces whatever was scheduled. */
  private schedule(action: () => void, delayMs: number): void {
    clearTimeout(this.scheduled?.timer);
    this.scheduled = { action, timer: setTimeout(action, delayMs) };
  }

  protected readonly open = (): void => {
    this.close();
    const proof = this.nextProof();
    if (proof === undefined) {
      this.status.value = "signedOut";
      return;
    }
    if (this.status.peek() === "online") this.status.value = "connecting";
    const socket = this.takeOffered() ?? socketTo(this.root);
    const hello: Hello = { type: "hello", ...proof, protocol: PROTOCOL_VERSION, device: deviceName() };
    const greet = (): void => socket.send(JSON.stringify(hello));
    if (socket.readyState === WebSocket.OPEN) greet();
    else socket.onopen = greet;
    socket.onmessage = (message) => this.receive(JSON.parse(message.data), proof);
    socket.onclose = this.goOffline;
    this.socket = socket;
    this.schedule(this.goOffline, ANSWER_MS);
  };

  /**
   * The socket that was opened ahead, if it is still usable. The service closes one that stays silent during a slow
   * load.
   */
  private takeOffered(): WebSocket | undefined {
    const socket = this.offered;
    this.offered = undefined;
    return socket && socket.readyState <= WebSocket.OPEN ? socket : undefined;
  }

  private readonly reconnect = async (): Promise<void> => {
    this.close();
    this.reaching = new AbortController();
    const { signal } = this.reaching;
    this.schedule(this.goOffline, ANSWER_MS);
    const isUp = await this.isUp(signal);
    if (signal.aborted) return;
    if (isUp) this.open();
    else this.goOffline();
  };

  private close(): void {
    clearTimeout(this.scheduled?.timer);
    this.reaching?.abort();
    if (this.socket) {
      this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
      this.socket.close();
      this.socket = undefined;
    }
    for (const { reject } of this.pending.values()) reject(this.offline());
    this.pending.clear();
  }

  protected readonly goOffline = (): void => {
    this.close();
    this.setStatus("offline");
    if (!this.shouldRetry) return;
    this.schedule(this.reconnect, this.retryMs);
    this.retryMs = Math.min(this.retryMs * 1.3, LAST_RETRY_MS);
  };

  private readonly pingIfQuiet = (): void => {
    const leftMs = this.heardAt + QUIET_MS - performance.now();
    if (leftMs > 0) this.schedule(this.pingIfQuiet, leftMs);
    else this.ping(ANSWER_MS);
  };

  private ping(patienceMs: number): void {
    const isUploading = (this.socket?.bufferedAmount ?? 0) > UPLOAD_BYTES;
    this.tell({ type: "ping" });
    // An upload's progress beyond the hub cannot be seen from here. The hub closes this socket if its link stalls.
    if (this.machine && this.uploads > 0) this.schedule(() => this.ping(ANSWER_MS), ANSWER_MS);
    else if (isUploading) this.waitBehindUpload(Number.POSITIVE_INFINITY);
    else this.schedule(this.goOffline, patienceMs);
  }

  /** A ping is queued behind an upload, so the socket counts as alive for as long as the upload advances. */
  private waitBehindUpload(unsentBefore: number): void {
    const unsent = this.socket?.bufferedAmount ?? 0;
    if (unsent > 0 && unsent < unsentBefore)
      this.schedule(() => this.waitBehindUpload(unsent), ANSWER_MS / 2);
    else this.schedule(this.goOffline, ANSWER_MS);
  }

  private receive(event: ServiceEvent, proof: Proof): void {
    // Setting a timer at each token would be a real cost, so only the time is noted.
    if (this.scheduled?.action !== this.pingIfQuiet) this.schedule(this.pingIfQuiet, QUIET_MS);
    this.heardAt = performance.now();
    if (event.type === "patches" && event.patches.some(bringsTokens)) this.pace.add(event);
    else if (event.type === "patches" || event.type === "listing_changed") this.pace.addByNextFrame(event);
    else {
      this.pace.flush();
      batch(() => this.handle(event, proof));
    }
  }

  private handle(event: ServiceEvent, proof: Proof): void {
    if (event.type === "welcome") this.goOnline(event, proof);
    else if (event.type === "error" && (this.status.peek() !== "online" || event.error.code === "revoked"))
      this.onTurnedAway(event.error, proof);
    else if ((event.type === "reply" || event.type === "error") && event.id !== null) {
      const caller = this.pending.get(event.id);
      this.pending.delete(event.id);
      if (event.type === "reply") caller?.resolve(event.value);
      else caller?.reject(this.failureOf(event.error));
    }
    this.announce(event);
  }

  protected readonly announce = (event: ServiceEvent): void => {
    for (const listener of this.listeners) listener(event);
  };

  private goOnline(event: Welcome, proof: Proof): void {
    this.onWelcome(event, proof);
    this.clock.set(event.now);
    this.retryMs = FIRST_RETRY_MS;
    this.welcome.value = event;
    this.setStatus("online");
  }
}
