import { useRef, useState } from "preact/hooks";
import { isSendKey } from "../browser/keys";
import { whyUnread } from "../design/sentenceOf";
import type { SlashCommand } from "../protocol";
import { useRun } from "../service/context";
import { useLookup } from "../service/useLookup";
import { t } from "../wording";
import { agentTitle } from "../wording/agents";
import { isChoosing, lineId, type Menu, MenuFrame, MenuLine, moved } from "./Menu";
import { useEarlyKey } from "./useEarlyKey";

function matching(commands: SlashCommand[], query: string): SlashCommand[] {
  const names = (command: SlashCommand): string[] =>
    [command.name, ...command.aliases].map((name) => name.toLowerCase());
  const tests = [
    (command: SlashCommand) => names(command).includes(query),
    (command: SlashCommand) => command.name.toLowerCase().startsWith(query),
    (command: SlashCommand) => names(command).some((name) => name.includes(query)),
  ];
  // Names that start with two underscores are the CLI's own plumbing.
  const offered = commands
    .filter((command) => !command.name.startsWith("__"))
    .sort((a, b) => a.name.localeCompare(b.name));
  return [...new Set(tests.flatMap((test) => offered.filter(test)))];
}

/** The CLI's own commands and skills. */
export function useCommandMenu(
  query: string | undefined,
  choose: (name: string) => void,
  send: () => void,
): Menu | undefined {
  const { id: run, state } = useRun();
  // Asking wakes the run and starts its CLI, so it is done only while the menu is open.
  const atHand = useRef<SlashCommand[] | undefined>(undefined);
  const { ending, stopping } = state.run.value;
  const asks = query !== undefined && !(atHand.current && (ending || stopping));
  const lookup = useLookup(asks ? { type: "list_commands", run } : undefined, state.commands_seq.value);
  atHand.current = lookup.value ?? atHand.current;
  const [value, failure] = [atHand.current, lookup.failure];
  const [picked, setPicked] = useState({ query: "", name: "" });
  const commands = query === undefined ? [] : matching(value ?? [], query.toLowerCase());
  const index = Math.max(
    0,
    picked.query === query ? commands.findIndex((each) => each.name === picked.name) : 0,
  );
  const selected = commands[index];
  // A command that is typed out in full is sent at the first Enter.
  const isTyped = [selected?.name, ...(selected?.aliases ?? [])].includes(query);
  const isAwaited = !value && !failure;
  const hold = useEarlyKey(query, isAwaited, (event) => obey(event) || (isSendKey(event) && send()));
  if (query === undefined) return undefined;

  function obey(event: KeyboardEvent): boolean {
    const next = moved(commands, index, event.key);
    if (next) setPicked({ query: query ?? "", name: next.name });
    else if (isAwaited && isChoosing(event)) hold(event);
    else if (selected && isChoosing(event) && !(isTyped && event.key === "Enter")) choose(selected.name);
    else return false;
    return true;
  }

  const note = failure
    ? whyUnread(failure)
    : !value
      ? t.menus.starting(agentTitle(state.run.value.agent))
      : selected
        ? ""
        : t.menus.noCommand;
  const view = (
    <MenuFrame role="listbox" label={t.menus.commands} selection={selected?.name} note={note}>
      {commands.map((command, place) => (
        <MenuLine
          key={command.name}
          index={place}
          aria-selected={command === selected}
          title={command.description}
          onClick={() => choose(command.name)}
        >
          <span class="name mono ellipsis">
            /{command.name} <span class="muted">{command.hint}</span>
          </span>
          <span class="about ellipsis muted">{command.description}</span>
        </MenuLine>
      ))}
    </MenuFrame>
  );
  return { view, active: selected && lineId(index), obey };
}
