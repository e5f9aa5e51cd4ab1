import { useFirstOf } from "../design/focus";
import { useRun } from "../service/context";

/** Gives the keyboard to the run's message box, from under a pane that covers it if need be. */
export function useMessageBox(): () => void {
  const [{ pane }, firstOf] = [useRun(), useFirstOf()];
  return () => {
    const box = firstOf(".composer textarea");
    if (!box?.closest("[inert]")) return box?.focus();
    pane.close();
    requestAnimationFrame(() => box.focus());
  };
}
