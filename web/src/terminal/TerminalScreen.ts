import { signal } from "@preact/signals";
import { FitAddon } from "@xterm/addon-fit";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { Terminal } from "@xterm/xterm";
import { hasTouchKeyboard } from "../browser/viewport";
import { PROMPT_CHARS, type TerminalOutput } from "../protocol";
import type { Connection } from "../service/Connection";
import { asFailure, type Failure } from "../service/Failure";
import { t } from "../wording";
import { decodeBase64 } from "../wording/format";
import { adaptToPolicy } from "./stylesUnderPolicy";

// In less, the CLI clips its dialogs. The frame scrolls instead.
const LEAST = { columns: 40, rows: 24 };
const RETRY_MS = 200;

/** A run's terminal in this tab. It has one size, which the tab that was last used decides. */
export class TerminalScreen {
  /** Bytes that this tab missed by falling behind. */
  readonly skipped = signal(0);
  readonly failure = signal<Failure | undefined>(undefined);
  private readonly terminal: Terminal;
  private readonly fitter = new FitAddon();
  private readonly restoreDocument = adaptToPolicy();
  private closed = false;

  constructor(
    private readonly connection: Connection,
    private readonly run: string,
    parent: HTMLElement,
    onLeave: () => void,
  ) {
    const style = getComputedStyle(parent);
    Terminal.strings.promptLabel = t.terminal.input;
    this.terminal = new Terminal({
      allowProposedApi: true,
      fontFamily: style.getPropertyValue("--mono"),
      fontSize: hasTouchKeyboard() ? 12 : 13,
      scrollback: 5000,
      theme: { background: style.getPropertyValue("--terminal"), foreground: style.color },
    });
    this.terminal.loadAddon(this.fitter);
    this.terminal.loadAddon(new Unicode11Addon());
    this.terminal.unicode.activeVersion = "11";
    this.terminal.open(parent);
    this.terminal.onData((text) => this.send(text));
    this.terminal.onRender(() => this.dropBlankFoot());
    this.terminal.onKey(() => this.claimSize());
    this.terminal.textarea?.addEventListener("focus", () => this.claimSize());
    this.terminal.attachCustomKeyEventHandler((event) => this.takesKey(event, onLeave));
    this.follow();
  }

  close(): void {
    this.closed = true;
    this.terminal.dispose();
    this.restoreDocument();
  }

  focus(): void {
    this.terminal.focus();
  }

  /** Never kept for later: after a lost connection, a key would land on a screen that was not seen. */
  send(text: string): void {
    for (const piece of text.match(new RegExp(`.{1,${PROMPT_CHARS}}`, "gsu")) ?? []) {
      this.connection.call({ type: "write_terminal", run: this.run, text: piece }).catch((error) => {
        const failure = asFailure(error);
        if (failure.code !== "offline") this.failure.value = failure;
      });
    }
  }

  /** With `keepRows`, room that was lent to a card is not taken from the dialog that it stands for. */
  claimSize(keepRows = false): void {
    const room = this.terminal.element?.offsetParent && !document.hidden && this.fitter.proposeDimensions();
    if (!room) return;
    const columns = Math.max(room.cols, LEAST.columns);
    const rows = Math.max(room.rows, keepRows ? this.terminal.rows : 0, LEAST.rows);
    if (columns !== this.terminal.cols || rows !== this.terminal.rows)
      this.connection.tell({ type: "resize_terminal", run: this.run, columns, rows });
  }

  /** The frame shows the foot of a screen that is too tall, and the dialogs of a start are at its top. */
  private dropBlankFoot(): void {
    const { element, rows, buffer } = this.terminal;
    const grid = element?.querySelector<HTMLElement>(".xterm-screen");
    if (!element || !grid) return;
    const { viewportY, cursorY } = buffer.active;
    let used = rows;
    while (
      used > cursorY + 1 &&
      !buffer.active
        .getLine(viewportY + used - 1)
        ?.translateToString()
        .trim()
    )
      used--;
    element.style.height = `${(Number.parseFloat(grid.style.height) * used) / rows}px`;
  }

  private takesKey(event: KeyboardEvent, onLeave: () => void): boolean {
    if (event.type !== "keydown" || event.altKey || event.metaKey) return true;
    if (event.key === "Enter" && event.shiftKey) this.send("\n");
    else if (event.key === "]" && event.ctrlKey) onLeave();
    // Pasting, and copying a selection, are left to the browser.
    else
      return !(event.ctrlKey && (event.key === "v" || (event.key === "c" && this.terminal.hasSelection())));
    event.preventDefault();
    return false;
  }

  /** The next read is the acknowledgement, so this tab is never sent more than it has drawn. */
  private async follow(): Promise<void> {
    let offset: number | null = null;
    while (!this.closed) {
      try {
        const output: TerminalOutput = await this.connection.call({
          type: "read_terminal",
          run: this.run,
          offset,
        });
        if (this.closed) return;
        await this.draw(output);
        if (offset === null) this.claimSize();
        offset = output.end;
      } catch {
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  }

  private draw({ data, columns, rows, fresh, skipped }: TerminalOutput): Promise<void> {
    if (fresh) this.terminal.reset();
    this.skipped.value += skipped;
    this.terminal.resize(columns, rows);
    return new Promise((resolve) => this.terminal.write(decodeBase64(data), resolve));
  }
}
