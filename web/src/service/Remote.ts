import { computed, type ReadonlySignal } from "@preact/signals";
import { Store } from "../browser/storage";
import type { ClientCommand, Machine, Problem } from "../protocol";
import type { Credentials, Proof } from "./Credentials";
import { Failure } from "./Failure";
import type { Held } from "./Held";
import { Service } from "./Service";

/** What a machine's service needs of the hub's. */
interface Hub extends Service {
  readonly credentials: Credentials;
  readonly machines: ReadonlySignal<Machine[] | undefined>;
  machineNamed(machine: string | null): Machine | undefined;
}

// The choices that the first release knows. Its welcome does not list them.
const FIRST_CHOICES = "folder resume fork mode model trust terminal worktree before".split(" ");
// The fields of an opening that choose nothing. `agreed` only narrows `trust`.
const NOT_CHOICES = "type agreed text prompt images files".split(" ");

const isChosen = (value: unknown): boolean =>
  value && typeof value === "object" ? Object.keys(value).length > 0 : Boolean(value);

function openingOf(command: ClientCommand): object | null | undefined {
  if (command.type === "open" || command.type === "start") return command;
  return "opening" in command ? command.opening : undefined;
}

const rootOf = (hub: Hub, machine: string): string => `${hub.root}machines/${encodeURIComponent(machine)}/`;

/** Whether this browser has a message or an answer for that machine, left from an earlier visit. */
export function holdsUnsent(hub: Hub, machine: string): boolean {
  const store = new Store(rootOf(hub, machine));
  return ["unsent.", "answer."].some((kind) => store.keysFrom(kind).length > 0);
}

/** Another machine's service, reached through the hub. Nothing that it says signs the page in or out, or reloads it. */
export class Remote extends Service {
  readonly held: Held;
  /** Whether the hub has a link to this machine. Undefined until the hub has said. */
  private readonly isLinked = computed(() => {
    if (this.hub.status.value === "connecting" && !this.hub.welcome.value) return undefined;
    if (this.hub.status.value !== "online") return false;
    return this.hub.machines.value && this.hub.machineNamed(this.machine)?.state === "connected";
  });

  constructor(
    private readonly hub: Hub,
    machine: string,
  ) {
    super(rootOf(hub, machine), new Store(rootOf(hub, machine)), machine);
    this.held = hub.held;
  }

  override connect(): void {
    this.clock.set(this.hub.clock.now.peek());
    this.hub.listen((event) => {
      // Those who follow this machine's list hear of it from the hub.
      if (event.type.startsWith("listing")) this.announce(event);
      if (event.type === "held") this.answers.followAllHeld();
      if (event.type === "welcome" && this.status.peek() === "offline") this.deliverUnsent();
    });
    super.connect();
    // When the machine goes out of reach, the unsent messages and answers are handed to the hub.
    this.status.subscribe((status) => status === "offline" && this.deliverUnsent());
  }

  /** The hub says when the link is back, so nothing is tried meanwhile. */
  protected override start(): void {
    this.isLinked.subscribe((isLinked) => {
      if (isLinked) this.open();
      else if (isLinked === false) this.goOffline();
    });
  }

  protected override get home(): string | undefined {
    return super.home ?? this.hub.machineNamed(this.machine)?.home ?? undefined;
  }

  /** An older service ignores a choice that it does not know, and would open with no sandbox or cap. */
  protected override vet(command: ClientCommand): void {
    const choices = this.welcome.peek()?.choices;
    const known = [...NOT_CHOICES, ...(choices?.length ? choices : FIRST_CHOICES)];
    for (const [name, value] of Object.entries(openingOf(command) ?? {}))
      if (isChosen(value) && !known.includes(name)) throw new Failure("too_old", this.machine ?? "");
  }

  /** No release has an error code for an unknown command, so that case is recognised by the error's text. */
  protected override failureOf(problem: Problem): Failure {
    const isUnknown = problem.code === "bad_message" && String(problem.subject).includes("at `$.type`");
    return isUnknown ? new Failure("too_old", this.machine ?? "") : super.failureOf(problem);
  }

  protected override get shouldRetry(): boolean {
    return this.isLinked.peek() === true;
  }

  protected override async isUp(): Promise<boolean> {
    return this.shouldRetry;
  }

  protected override nextProof(): Proof {
    return this.hub.credentials.inUse;
  }

  protected override onWelcome(): void {}

  protected override onTurnedAway(): void {
    this.goOffline();
  }
}
