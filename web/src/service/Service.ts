import { signal } from "@preact/signals";
import type { Run, Shell } from "../protocol";
import { Answers } from "./Answers";
import { Connection } from "./Connection";
import { clearForgottenRuns } from "./forgottenRuns";
import { Outbox } from "./Outbox";
import { rescueOrphanedDrafts } from "./orphanedDrafts";
import { migrateQueueEdit } from "./QueueEditor";
import type { Reading } from "./Reading";
import { RunFeeds } from "./RunFeed";
import { RunListing } from "./RunListing";
import { ScheduleList } from "./ScheduleList";
import { WaitingRequests } from "./WaitingRequests";

/** One service: the connection to it, and all that the page holds about it. Components get it by `useService`. */
export class Service extends Connection {
  readonly listing = new RunListing();
  /** Undefined until the service has sent the list. */
  readonly runList = this.listing.byLife;
  /** The shells of every run. Undefined until the service has sent them. */
  readonly shells = signal<Shell[] | undefined>(undefined);
  readonly schedules = new ScheduleList();
  readonly feeds = new RunFeeds(this, this.listing);
  readonly requests = new WaitingRequests(this, this.runList);
  readonly answers = new Answers(this, (run, text) => this.outboxOf(run).giveBack(text));
  /** Where the reader is in each background command's output, so that its dialog opens there again. */
  readonly readings = new Map<string, Reading>();
  private readonly outboxes = new Map<string, Outbox>();

  override connect(): void {
    migrateQueueEdit(this.store);
    rescueOrphanedDrafts(this.answers, this.runList);
    this.listen((event) => {
      if (event.type === "welcome") this.catchUp();
      if (event.type === "listing" && !this.runList.peek()) clearForgottenRuns(this.store, event.runs);
      if (event.type === "shells") this.shells.value = event.shells;
      if (event.type === "schedules") this.schedules.receive(event);
      this.listing.receive(event);
    });
    super.connect();
  }

  readonly outboxOf = (run: string): Outbox => {
    const outbox = this.outboxes.get(run) ?? new Outbox(run, this, this.outboxOf);
    this.outboxes.set(run, outbox);
    return outbox;
  };

  /** Puts what an ended run never sent in the message box of its successor. Nothing is replayed unasked. */
  readonly offerBack = async (ended: string, to: Run): Promise<void> => {
    await this.outboxOf(to.run).takeOver(this.outboxOf(ended));
  };

  readonly withoutTilde = (path: string): string => {
    const home = this.welcome.value?.home;
    return home && path.startsWith("~/") ? home + path.slice(1) : path;
  };

  /** Shortens a path that lies in the home folder of the service's user. */
  readonly withTilde = (path: string): string => {
    const home = this.welcome.value?.home;
    return home && `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
  };

  /** On each new connection, sends all that was waiting for one, whichever screen is shown. */
  private catchUp(): void {
    this.tell({ type: "watch_listing" });
    this.tell({ type: "watch_shells" });
    this.tell({ type: "watch_schedules" });
    const stored = this.store.keysFrom("unsent.").map((key) => key.split(".")[1] ?? "");
    for (const run of new Set([...this.outboxes.keys(), ...stored])) this.outboxOf(run).deliverAll();
    this.answers.deliverUnsent();
  }
}
