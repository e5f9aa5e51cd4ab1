import { computed, signal, untracked } from "@preact/signals";
import { ROOT } from "../browser/root";
import { Store } from "../browser/storage";
import type { Machine, Problem, ServiceEvent, Welcome } from "../protocol";
import { Credentials, type Proof } from "./Credentials";
import { Failure } from "./Failure";
import { Held } from "./Held";
import { migrateQueueEdit } from "./QueueEditor";
import { holdsUnsent, Remote } from "./Remote";
import { RunListing } from "./RunListing";
import { Service, shortened } from "./Service";
import { WaitingRequests } from "./WaitingRequests";

/** The service that serves the page. It signs the browser in, lists the runs of all machines, and leads to each. */
export class Hub extends Service {
  readonly held: Held = new Held(this);
  readonly credentials = new Credentials(this.store);
  /** Why a pairing code was refused, or that this device was revoked. */
  readonly pairingFailure = signal<Failure | undefined>(undefined);
  /** Whether a pairing link was opened here though this browser is signed in. */
  readonly leftCodeUnused = signal(false);
  /** The other machines. Undefined until the hub has sent them. */
  readonly machines = signal<Machine[] | undefined>(undefined);
  /** How many schedules have paused by themselves, on all machines. */
  readonly stuckSchedules = computed(() =>
    (this.machines.value ?? []).reduce(
      (count, each) => count + each.stuck_schedules,
      this.schedules.stuck.value.length,
    ),
  );
  /** The runs of all machines, this one included. */
  readonly everywhere = new RunListing();
  readonly requests: WaitingRequests = new WaitingRequests(this);
  /** The hub itself, and the machines that the page has needed so far. */
  readonly services = signal<Service[]>([this]);

  constructor(root: string) {
    super(root, new Store(root), null);
  }

  override connect(): void {
    migrateQueueEdit(this.store);
    if (this.root === ROOT) {
      this.credentials.takeFromAddress();
      addEventListener("hashchange", () => this.credentials.takeFromAddress() && this.open());
    }
    // Another tab may have signed in.
    addEventListener("storage", () => this.status.value === "signedOut" && this.open());
    this.listen((event) => this.hear(event));
    super.connect();
  }

  /** The service of that machine, or the hub for none. Its socket opens at the first call of this. */
  readonly on = (machine: string | null | undefined): Service => {
    if (!machine) return this;
    return (
      this.services.peek().find((each) => each.machine === machine) ??
      untracked(() => this.addRemote(machine))
    );
  };

  readonly machineNamed = (machine: string | null | undefined): Machine | undefined =>
    machine ? this.machines.value?.find(({ name }) => name === machine) : undefined;

  /** Shortens a path that lies in the home folder on that machine, with no socket to it. */
  readonly withTildeOn = (machine: string | null | undefined, path: string): string =>
    machine ? shortened(path, this.machineNamed(machine)?.home) : this.withTilde(path);

  readonly pairWith = (code: string): void => {
    this.pairingFailure.value = undefined;
    this.credentials.offer({ pair: code });
    this.open();
  };

  private addRemote(machine: string): Remote {
    const [remote, rows] = [new Remote(this, machine), this.everywhere.runs.peek()];
    this.services.value = [...this.services.peek(), remote];
    if (rows) remote.takeRows(rows);
    remote.connect();
    return remote;
  }

  private hear(event: ServiceEvent): void {
    if (event.type === "held") this.held.all.value = event.held;
    else if (event.type === "machines") {
      this.machines.value = event.machines;
      for (const { name } of event.machines) if (holdsUnsent(this, name)) this.on(name);
    } else if (event.type === "listing" || event.type === "listing_changed") {
      this.everywhere.receive(event);
      for (const each of this.services.peek()) each.takeRows(this.everywhere.runs.peek() ?? []);
    }
  }

  protected override catchUp(): void {
    // Held messages are asked for before the machines, so that no new message overtakes one that the hub holds.
    this.tell({ type: "watch_held" });
    this.tell({ type: "watch_machines" });
    this.tell({ type: "watch_listing", everywhere: true });
    super.catchUp();
  }

  protected override nextProof(): Proof | undefined {
    return this.credentials.nextProof();
  }

  /**
   * Firefox delays each socket to an address where the last ones failed, by up to a minute, but does not count
   * failed requests. So a socket is opened only once the service answers a plain request.
   */
  protected override isUp(signal: AbortSignal): Promise<boolean> {
    const request = fetch(this.root, { method: "HEAD", cache: "no-store", redirect: "manual", signal });
    // A proxy answers 502 to 504 in the place of a service that is down.
    return request.then(({ status }) => status < 502).catch(() => false);
  }

  protected override onWelcome(event: Welcome, proof: Proof): void {
    // After an upgrade, the files that this page would load on demand are gone. So the page reloads.
    if (this.welcome.value && this.welcome.value.page !== event.page) location.reload();
    if (this.credentials.noteAccepted(proof, event.credential).leftCodeUnused)
      this.leftCodeUnused.value = true;
    this.pairingFailure.value = undefined;
  }

  protected override onTurnedAway({ code, subject }: Problem, refused: Proof): void {
    if (code === "bad_version") {
      location.reload();
      return;
    }
    if (code !== "bad_token") this.pairingFailure.value = new Failure(code, subject);
    else if (subject === "revoked") this.pairingFailure.value = new Failure("revoked");
    this.credentials.noteRefused(refused);
    this.open();
  }
}
