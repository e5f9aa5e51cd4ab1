import { Pause, Pencil, Play, Trash2, Zap } from "lucide-preact";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Link, leaveFor, placeAddress } from "../browser/routing";
import { newUuid } from "../browser/uuid";
import { Button, ButtonLink } from "../design/buttons";
import { Confirmation } from "../design/Confirmation";
import { isRepeatedClick } from "../design/clicks";
import { useFocusHeir } from "../design/focus";
import { sentenceOf } from "../design/sentenceOf";
import type { Open, Schedule } from "../protocol";
import { Awaiting } from "../screens/Awaiting";
import { Heading, Section } from "../screens/layout";
import { wouldHave } from "../service/capabilities";
import { useService } from "../service/context";
import { isPending } from "../service/ScheduleList";
import { useAction } from "../service/useAction";
import { useLastRead } from "../service/useLookup";
import { agentTitle, isDefaultAgent } from "../wording/agents";
import { modelName, titleOf } from "../wording/format";
import { t } from "../wording/schedules";
import { editAddress } from "./addresses";
import { Consent } from "./Consent";
import { Firings } from "./Firings";
import { NextTimes, nextLabel } from "./NextTimes";
import { Remedy } from "./Remedy";
import { nameOf, runOf } from "./schedule";
import { ruleInWords } from "./words";

/** One schedule: what it does, what can be done to it, and what it has done. */
export function Details({ schedule }: { schedule: Schedule }): JSX.Element {
  const service = useService();
  const { call } = service;
  const { id, paused, problem } = schedule;
  const action = useAction();
  // The listed schedule has only its last firing, but any of them may have changed. So each update reads them all
  // again.
  const version = useMemo(newUuid, [schedule]);
  const whole = useLastRead({ type: "show_schedule", schedule: id }, version);
  useFocusHeir(".place", () => ["main h1"]);

  const act = (type: "fire_schedule" | "pause_schedule", subject: string) => (event: MouseEvent) =>
    isRepeatedClick(event) || action.busy || action.attempt(() => call({ type, schedule: id }), subject);
  const resume = (agreed?: string[]): unknown =>
    action.attempt(
      () => call({ type: "resume_schedule", schedule: id, trust: Boolean(agreed), agreed }),
      t.schedule.resume,
    );

  if (problem?.code === "schedule_damaged")
    return (
      <Heading title={nameOf(schedule)} about={sentenceOf(problem)}>
        <Removal id={id} />
      </Heading>
    );
  return (
    <>
      <Heading title={nameOf(schedule)} about={ruleInWords(schedule)} />
      {problem && (
        <Remedy
          schedule={schedule}
          problem={problem}
          onResume={() => resume()}
          onLeave={act("pause_schedule", t.schedule.leave)}
        />
      )}
      <div class="actions schedule-actions">
        {(schedule.cron || isPending(schedule)) && (
          <>
            <Button
              icon={Zap}
              label={schedule.cron ? t.schedule.fire : t.later.sendNow}
              title={schedule.cron ? t.schedule.fireHint : undefined}
              disabled={problem?.code === "schedule_spent"}
              onClick={act("fire_schedule", t.schedule.fire)}
            />
            {!problem && (
              <Button
                icon={paused ? Play : Pause}
                label={paused ? t.schedule.resume : t.schedule.pause}
                title={t.schedule.pauseHint}
                onClick={
                  paused
                    ? (event) => isRepeatedClick(event) || resume()
                    : act("pause_schedule", t.schedule.pause)
                }
              />
            )}
            <ButtonLink icon={Pencil} label={t.schedule.edit} shrinks href={editAddress(service, id)} />
          </>
        )}
        <Removal id={id} />
      </div>
      <Consent of={action} opening={schedule.opening} verb={t.schedule.agree} onAgree={resume} />
      <Facts schedule={{ ...schedule, text: whole.value?.text ?? schedule.text }} />
      <Section title={t.firings.title}>
        {whole.value ? <Firings firings={whole.value.firings} /> : <Awaiting lookup={whole} />}
      </Section>
    </>
  );
}

function Removal({ id }: { id: string }): JSX.Element {
  const { call } = useService();
  const [isRemoving, setRemoving] = useState(false);
  const removal = {
    title: t.schedule.removeTitle,
    verb: t.schedule.remove,
    isDestructive: true,
    details: <p>{t.schedule.removeWhat}</p>,
    async work(): Promise<void> {
      await call({ type: "remove_schedule", schedule: id });
      leaveFor(placeAddress("schedules"));
    },
  };
  return (
    <>
      <Button
        tone="quiet"
        icon={Trash2}
        label={t.schedule.remove}
        shrinks
        onClick={() => setRemoving(true)}
      />
      {isRemoving && <Confirmation proposal={removal} onClose={() => setRemoving(false)} />}
    </>
  );
}

function Facts({ schedule }: { schedule: Schedule }): JSX.Element {
  const { listing, withTilde, runAddress } = useService();
  const { text, opening, budget, zone, upcoming, paused } = schedule;
  const run = runOf(schedule, listing.runs.value);
  const agent = (opening ?? run)?.agent;
  const spent = t.common.dollars(schedule.spent);
  return (
    <dl class="schedule-facts card">
      {text.trim() !== nameOf(schedule) && (
        <div>
          <dt>{t.schedule.prompt}</dt>
          <dd class="text wrapped" tabIndex={0}>
            {text}
          </dd>
        </div>
      )}
      <div>
        <dt>{opening ? t.schedule.starts : t.schedule.sendsTo}</dt>
        {opening ? (
          <dd class="actions">
            <span class="wrapped">{withTilde(opening.folder)}</span>
            {choicesInWords(opening).map((choice) => (
              <span key={choice} class="tag">
                {choice}
              </span>
            ))}
          </dd>
        ) : (
          <dd class="wrapped">
            <Link href={runAddress(run ?? { run: schedule.run ?? "", session: null })}>
              {run ? titleOf(run) : t.schedules.archivedRun}
            </Link>
          </dd>
        )}
      </div>
      {isPending(schedule) && (
        <div>
          <dt>{nextLabel(zone)}</dt>
          <dd>{paused ? t.schedule.noNext : <NextTimes times={upcoming} />}</dd>
        </div>
      )}
      {(schedule.cron || budget) && (
        <div>
          <dt>{t.schedule.spent}</dt>
          <dd>
            {!wouldHave({ agent }, "budget")
              ? t.schedule.spentUnknown(agentTitle(agent))
              : budget
                ? t.schedule.spentOf(spent, t.common.dollars(budget))
                : t.schedule.spentFreely(spent)}
          </dd>
        </div>
      )}
    </dl>
  );
}

/** The run's choices that differ from the defaults, in words. */
function choicesInWords(opening: Open): string[] {
  const { terminal, new_worktree, worktree, base, model, effort, mode, sandbox, budget } = opening;
  const { request_timeout: timeout, continue_after_limit: goesOn } = opening;
  const { agents, places, effortIs } = t.newRun;
  return [
    !isDefaultAgent(opening.agent) && agentTitle(opening.agent),
    terminal && agents.terminal.face,
    new_worktree && places.fresh.face,
    worktree && `${places.named.face} ${worktree}`,
    base && t.newRun.base.from(base),
    model && modelName(model),
    effort && effortIs(t.effort.levels[effort]),
    mode && t.schedule.mode(t.modes[mode].name),
    sandbox && t.sandbox.on.name,
    timeout && (timeout === "never" ? t.schedule.noDeadline : t.schedule.deadline(timeout)),
    typeof goesOn === "boolean" && (goesOn ? t.schedule.goesOn : t.schedule.waits),
    budget && t.schedule.runCap(t.common.dollars(budget)),
  ].filter((words): words is string => Boolean(words));
}
