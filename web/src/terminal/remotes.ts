/** The two kinds of terminal that the service holds. */

import type { Command } from "../service/Connection";

export interface Remote {
  read(offset: number | null): Command<"read_terminal" | "read_shell">;
  write(text: string): Command<"write_terminal" | "write_shell">;
  resize(columns: number, rows: number): Command<"resize_terminal" | "resize_shell">;
  /** In less room than this, the frame scrolls. */
  least: { columns: number; rows: number };
  /** The agent's own interface chooses its colours with care, and takes Shift+Enter for a new line. */
  isAgent: boolean;
}

export const agentTerminal = (run: string): Remote => ({
  read: (offset) => ({ type: "read_terminal", run, offset }),
  write: (text) => ({ type: "write_terminal", run, text }),
  resize: (columns, rows) => ({ type: "resize_terminal", run, columns, rows }),
  // In a smaller terminal, the CLI clips its dialogs.
  least: { columns: 40, rows: 24 },
  isAgent: true,
});

export const shellTerminal = (shell: string): Remote => ({
  read: (offset) => ({ type: "read_shell", shell, offset }),
  write: (text) => ({ type: "write_shell", shell, text }),
  resize: (columns, rows) => ({ type: "resize_shell", shell, columns, rows }),
  least: { columns: 20, rows: 3 },
  isAgent: false,
});
