import { signal } from "@preact/signals";
import { FitAddon } from "@xterm/addon-fit";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { WebLinksAddon } from "@xterm/addon-web-links";
import { Terminal } from "@xterm/xterm";
import { decodeBase64 } from "../browser/base64";
import { hasTouchKeyboard } from "../browser/viewport";
import { PROMPT_CHARS, SHELL_SCROLLBACK_LINES, type TerminalOutput } from "../protocol";
import type { Connection } from "../service/Connection";
import { asFailure, type Failure } from "../service/Failure";
import { t } from "../wording/terminalPane";
import type { Remote } from "./remotes";
import { adaptToPolicy } from "./stylesUnderPolicy";
import { scrollBySwiping } from "./swiping";

const RETRY_MS = 200;
const HIDE_CURSOR = "\x1b[?25l";
// A lighter "bright black". Programs dim this colour, and xterm.js's default is then unreadable on our background.
const BRIGHT_BLACK = "#a8a59c";

interface Hosting {
  /** Takes the keyboard out of the terminal. */
  leave(): void;
  /** Returns whether it has shown the address. If it has not, the address opens in a new tab. */
  showLink(event: MouseEvent, address: string): boolean;
}

/** A terminal of the service, in this tab. It has one size, which the tab that was last used decides. */
export class TerminalScreen {
  /** Bytes that this tab missed by falling behind. */
  readonly skipped = signal(0);
  readonly failure = signal<Failure | undefined>(undefined);
  readonly hasSelection = signal(false);
  /** Whether the next letter counts as typed with Ctrl, which a touch keyboard lacks. */
  readonly holdsControl = signal(false);
  private readonly terminal: Terminal;
  private readonly fitter = new FitAddon();
  private readonly restoreDocument = adaptToPolicy();
  private closed = false;
  private hasEnded = false;
  /** Whether the lines here, outside a full-screen program, can differ from the service's. */
  private mayDiffer = false;

  constructor(
    private readonly connection: Connection,
    private readonly remote: Remote,
    parent: HTMLElement,
    { leave, showLink }: Hosting,
  ) {
    const style = getComputedStyle(parent);
    Terminal.strings.promptLabel = t.terminalPane.input;
    this.terminal = new Terminal({
      allowProposedApi: true,
      fontFamily: style.getPropertyValue("--mono"),
      fontSize: hasTouchKeyboard() ? 12 : 13,
      minimumContrastRatio: remote.isAgent ? 1 : 4.5,
      scrollback: SHELL_SCROLLBACK_LINES,
      theme: {
        background: style.getPropertyValue("--terminal"),
        foreground: style.color,
        brightBlack: BRIGHT_BLACK,
      },
    });
    this.terminal.loadAddon(this.fitter);
    this.terminal.loadAddon(new Unicode11Addon());
    this.terminal.loadAddon(
      new WebLinksAddon((event, address) => showLink(event, address) || open(address, "_blank", "noopener")),
    );
    this.terminal.unicode.activeVersion = "11";
    this.terminal.open(parent);
    if (!remote.isAgent) scrollBySwiping(this.terminal);
    this.terminal.onData((text) => this.send(this.withControl(text)));
    this.terminal.onSelectionChange(() => {
      this.hasSelection.value = this.terminal.hasSelection();
    });
    this.terminal.onRender(() => this.dropBlankFoot());
    this.terminal.onKey(() => this.claimSize());
    this.terminal.textarea?.addEventListener("focus", () => this.claimSize());
    this.terminal.attachCustomKeyEventHandler((event) => this.takesKey(event, leave));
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

  /** A key that is pressed on the screen. A program such as less asks for another form of the arrows. */
  press(keys: string): void {
    const isArrow = /^.\[[A-D]$/.test(keys) && this.terminal.modes.applicationCursorKeysMode;
    this.claimSize();
    this.terminal.scrollToBottom();
    this.send(isArrow ? keys.replace("[", "O") : keys);
  }

  toggleControl(): void {
    this.holdsControl.value = !this.holdsControl.value;
    this.focus();
  }

  /** Gives the selection and clears it. With none, gives what is in view, or all that has been printed. */
  takeText(otherwise: "screen" | "all"): string {
    const { terminal } = this;
    const top = terminal.buffer.active.viewportY;
    if (!terminal.hasSelection()) {
      if (otherwise === "all") terminal.selectAll();
      else terminal.selectLines(top, top + terminal.rows - 1);
    }
    const text = terminal.getSelection();
    terminal.clearSelection();
    return text
      .replace(/[ \r]+$/gm, "")
      .replace(/^\n+/, "")
      .trimEnd();
  }

  private withControl(text: string): string {
    if (!this.holdsControl.peek() || !/^[@-_a-z]$/.test(text)) return text;
    this.holdsControl.value = false;
    return String.fromCharCode(text.charCodeAt(0) & 0x1f);
  }

  /** Keys are never queued while offline, since they would later land on a screen that the person has not seen. */
  private send(text: string): void {
    for (const piece of text.match(new RegExp(`.{1,${PROMPT_CHARS}}`, "gsu")) ?? []) {
      this.connection.call(this.remote.write(piece)).catch((error) => {
        const failure = asFailure(error);
        if (failure.code !== "offline" && failure.code !== "shell_ended") this.failure.value = failure;
      });
    }
  }

  /**
   * Resizes the service's terminal to fit this tab. `keepRows` keeps it from shrinking when a request's card appears.
   */
  claimSize(keepRows = false): void {
    const room = this.terminal.element?.offsetParent && !document.hidden && this.fitter.proposeDimensions();
    if (!room) return;
    const columns = Math.max(room.cols, this.remote.least.columns);
    const rows = Math.max(room.rows, keepRows ? this.terminal.rows : 0, this.remote.least.rows);
    if (columns === this.terminal.cols && rows === this.terminal.rows) return;
    if (this.hasEnded) this.terminal.resize(columns, rows);
    else this.connection.tell(this.remote.resize(columns, rows));
  }

  /**
   * Hides the blank rows under the cursor. A frame too short for the screen shows its foot, and would hide a dialog
   * on top.
   */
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
    if (event.key === "Enter" && event.shiftKey && this.remote.isAgent) this.send("\n");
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
    let isFirst = true;
    while (!this.closed) {
      try {
        const output: TerminalOutput = await this.connection.call(this.remote.read(offset));
        if (this.closed) return;
        const { cols } = this.terminal;
        await this.draw(output);
        if (isFirst) this.claimSize();
        isFirst = false;
        offset = this.hasDrifted(output, cols) ? null : output.end;
      } catch (error) {
        if (asFailure(error).code === "shell_ended") return this.end();
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  }

  /** Whether a shell must be read whole again. */
  private hasDrifted({ fresh, columns }: TerminalOutput, columnsBefore: number): boolean {
    const isFullScreen = this.terminal.buffer.active.type === "alternate";
    // A snapshot taken during a full-screen program such as vim lacks the lines behind it, so they are read again
    // after.
    if (fresh) this.mayDiffer = isFullScreen;
    // At a new width, xterm.js scrolls off lines for which there is room.
    else if (columns !== columnsBefore) this.mayDiffer = true;
    return this.mayDiffer && !isFullScreen && !this.remote.isAgent;
  }

  /** The last screen stays, and this tab alone now fits it to its room. */
  private end(): void {
    if (this.closed) return;
    this.hasEnded = true;
    this.terminal.write(HIDE_CURSOR);
    this.claimSize();
  }

  private draw({ data, columns, rows, fresh, skipped }: TerminalOutput): Promise<void> {
    if (fresh) this.terminal.reset();
    // A shell's whole screen comes with all the history that is kept, so nothing was missed.
    if (this.remote.isAgent) this.skipped.value += skipped;
    this.terminal.resize(columns, rows);
    return new Promise((resolve) => this.terminal.write(decodeBase64(data), resolve));
  }
}
