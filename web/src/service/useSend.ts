import { can } from "./capabilities";
import { useRun } from "./context";

/** A function that sends the run a message. The outbox keeps it until it is delivered. */
export function useSend(): (text: string, images?: Blob[], steer?: boolean) => void {
  const { state, pages, outbox } = useRun();
  return (text, images = [], steer = false) => {
    const run = state.run.peek();
    const [terminal, after] = [!can(run, "prompt_ids"), pages.thread.peek().at(-1)?.id];
    outbox.send(text, images, { cwd: run.cwd, session: run.session, terminal, after }, steer);
  };
}
