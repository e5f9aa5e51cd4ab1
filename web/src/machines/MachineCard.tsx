import {
  CircleArrowUp,
  Cpu,
  RotateCw,
  Server,
  ServerOff,
  Settings,
  SquarePen,
  Stethoscope,
  Trash2,
} from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { type Place, placeAddress } from "../browser/routing";
import { Button, ButtonLink } from "../design/buttons";
import { Callout, Refusal } from "../design/Callout";
import { Confirmation, type Proposal } from "../design/Confirmation";
import { MoreMenu } from "../design/MoreMenu";
import { Spinner } from "../design/Placeholder";
import { sentenceOf } from "../design/sentenceOf";
import type { Machine } from "../protocol";
import { useHub } from "../service/context";
import { useAction } from "../service/useAction";
import { t } from "../wording/machinesScreen";
import { isOlder } from "./names";
import { INSTALLABLE } from "./remedies";

const TONES = { connected: "ready", connecting: "working", unreachable: "waiting" };

export function MachineCard({ machine }: { machine: Machine }): JSX.Element {
  const { call, held, welcome } = useHub();
  const { name, destination, state, since, step, problem, version, lacks, awake, max_runs, program } =
    machine;
  const [words, ours] = [t.machines, welcome.value?.version ?? ""];
  const [proposal, setProposal] = useState<Proposal | undefined>(undefined);
  const [retry, upgrade] = [useAction(state), useAction()];
  const isConnected = state === "connected";
  const isBehind = lacks.length > 0 || (version !== null && isOlder(version, ours));
  const isInstallable = problem !== null && INSTALLABLE.includes(problem.code);
  const Icon = state === "unreachable" ? ServerOff : Server;
  const address = (place: Place): string => placeAddress(place, { machine: name });
  const facts = [
    version && words.version(version),
    isConnected ? words.awake(awake, max_runs) : !step && words.since(t.common.moment(since)),
  ];

  const upgrading: Proposal = {
    title: words.upgradeTitle(name),
    verb: words.upgrade,
    details: <p class="muted">{words.upgradeWhy(ours)}</p>,
    // An upgrade takes long, so it is not awaited: the dialog closes, and the card shows the steps.
    work: async () => void upgrade.attempt(() => call({ type: "upgrade_machine", name }), words.upgrade),
  };
  const waiting = held.all.value.filter((each) => each.machine === name && each.state === "waiting").length;
  const removal: Proposal = {
    title: words.removeTitle(name),
    verb: words.remove,
    details: (
      <p class="muted">
        {words.removeWhy} {waiting > 0 && <strong>{words.removeHeld(waiting)}</strong>}
      </p>
    ),
    work: () => call({ type: "remove_machine", name }),
  };
  // Établi does not upgrade a program whose path the person gave, since it did not install it.
  const upgradeButton = !program && (
    <Button icon={CircleArrowUp} label={words.upgrade} onClick={() => setProposal(upgrading)} />
  );

  return (
    <li class="machine card stack" aria-label={name}>
      <header>
        <Icon class="muted" />
        <div class="what">
          <div class="actions">
            <h2 class="ellipsis">{name}</h2>
            <span class={`status ${TONES[state]}`} role="status">
              {words.states[state]}
            </span>
          </div>
          <p class="aside muted wrapped">
            <span class="mono">{destination}</span>
            {facts.map((fact) => fact && ` · ${fact}`)}
          </p>
        </div>
        {isConnected && !step && (
          <ButtonLink icon={SquarePen} label={t.places.new} shrinks href={address("new")} />
        )}
        {state === "unreachable" && !step && (
          <Button
            icon={RotateCw}
            label={words.retry}
            shrinks
            busy={retry.busy}
            onClick={() =>
              retry.busy || retry.attempt(() => call({ type: "reconnect_machine", name }), words.retry)
            }
          />
        )}
        <MoreMenu label={words.more(name)}>
          {isConnected && (
            <>
              <ButtonLink tone="quiet" icon={Settings} label={t.places.settings} href={address("settings")} />
              <ButtonLink
                tone="quiet"
                icon={Stethoscope}
                label={t.places.diagnostics}
                href={address("diagnostics")}
              />
              <ButtonLink
                tone="quiet"
                icon={Cpu}
                label={t.places.maintenance}
                href={address("maintenance")}
              />
            </>
          )}
          {!(step || program) && (
            <Button
              tone="quiet"
              icon={CircleArrowUp}
              label={words.upgrade}
              onClick={() => setProposal(upgrading)}
            />
          )}
          <Button tone="quiet" icon={Trash2} label={words.remove} onClick={() => setProposal(removal)} />
        </MoreMenu>
      </header>
      <p class="step small flex-row" role="status">
        {step && (
          <>
            <Spinner /> {words.steps[step]}
          </>
        )}
      </p>
      {problem && !step && (
        <Callout tone="warning" urgent={false}>
          <div class="with-remedy">
            <p>{sentenceOf(problem)}</p>
            {isInstallable && upgradeButton}
          </div>
        </Callout>
      )}
      {isBehind && isConnected && !step && !isInstallable && (
        <div class="with-remedy small">
          <p class="wrapped">
            {lacks.length ? words.lacks(lacks.map(words.features).join(", ")) : words.older(ours)}
            {program && ` ${words.upgradeYours(program)}`}
          </p>
          {upgradeButton}
        </div>
      )}
      {retry.failure?.code !== problem?.code && <Refusal of={retry} />}
      <Refusal of={upgrade} />
      {proposal && <Confirmation proposal={proposal} onClose={() => setProposal(undefined)} />}
    </li>
  );
}
