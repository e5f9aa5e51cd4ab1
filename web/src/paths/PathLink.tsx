import "./paths.css";
import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";
import { useHub, useRun, useService } from "../service/context";
import { addressIn, editorChoice } from "./editors";
import { findPaths, type PathTarget } from "./findPaths";

/** True around a live thread. Elsewhere, as in a dialog or a replay, a path has no pane to open in. */
export const LinksPaths = createContext(false);

interface Props {
  to: PathTarget;
  /**
   * Whether it is inside another control. A link is not allowed there, so it gets no `href` and only answers the
   * pointer.
   */
  isNested?: boolean;
  children: ComponentChildren;
}

export function PathLink(props: Props): ComponentChildren {
  return useContext(LinksPaths) ? <Link {...props} /> : props.children;
}

/** The address at which the person's editor opens a path of this run. */
export function useEditorAddress(): (target: PathTarget) => string | undefined {
  const { state } = useRun();
  const { withoutTilde, machine } = useService();
  const hub = useHub();
  // A machine that was removed has no destination left, and its paths must not open the hub's files.
  const destination = machine ? (hub.machineNamed(machine)?.destination ?? machine) : undefined;
  const { editor } = editorChoice.value;
  return ({ path, line }) =>
    addressIn(editor, state.run.peek().cwd, { path: withoutTilde(path), line }, destination);
}

function Link({ to, isNested, children }: Props): JSX.Element {
  const { pane } = useRun();
  const address = useEditorAddress()(to);

  function open(event: MouseEvent): void {
    // In a card's heading, the click would also fold the card.
    event.stopPropagation();
    event.preventDefault();
    const wantsTheOther = event.ctrlKey || event.metaKey;
    if (address && editorChoice.peek().isPreferred !== wantsTheOther) location.assign(address);
    else pane.show("files", { path: to.path, line: to.line });
  }

  return (
    <a class="path-link" href={isNested ? undefined : (address ?? "#")} draggable={false} onClick={open}>
      {children}
    </a>
  );
}

/** The text, with a link on each path. It stays a plain string if it holds none. */
export function withPaths(text: string): ComponentChildren {
  const paths = findPaths(text);
  if (paths.length === 0) return text;
  const parts = paths.flatMap((found, index) => [
    text.slice(paths[index - 1]?.end ?? 0, found.start),
    <PathLink key={found.start} to={found}>
      {text.slice(found.start, found.end)}
    </PathLink>,
  ]);
  return [...parts, text.slice(paths.at(-1)?.end)];
}
