import { signal } from "@preact/signals";
import type { Store } from "../browser/storage";

/** Each pane, and what it can be asked to show. A path is absolute, or from the repository's root. */
export interface PaneTargets {
  changes: { path: string };
  files: { path: string; line?: number };
  shell: { shell: string };
  preview: { port: number; path: string };
}
export type PaneName = keyof PaneTargets;

export interface PaneProps<Name extends PaneName> {
  /** The last thing that was asked for. Each request is a new object, even for the same thing. */
  target: PaneTargets[Name] | undefined;
  /** A pane keeps its state behind another pane or another run. It should then ask the service nothing. */
  isShown: boolean;
}

export type ShowPane = <Name extends PaneName>(name: Name, target?: PaneTargets[Name]) => void;

/** Which pane a run has open. A reload keeps it. */
export class OpenPane {
  readonly name = signal<PaneName | undefined>(undefined);
  readonly targets = signal<Partial<PaneTargets>>({});
  private readonly key: string;

  constructor(
    run: string,
    private readonly store: Store,
  ) {
    this.key = `pane.${run}`;
    this.name.value = store.load(this.key);
  }

  readonly show: ShowPane = (name, target) => {
    if (target) this.targets.value = { ...this.targets.peek(), [name]: { ...target } };
    this.keep(name);
  };

  readonly close = (): void => this.keep(undefined);

  private keep(name: PaneName | undefined): void {
    this.name.value = name;
    this.store.save(this.key, name);
  }
}
