import { Columns2, History, List, Pilcrow, ScanSearch } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { navigate } from "../browser/routing";
import { Picker } from "../composer/Picker";
import { IconButton } from "../design/buttons";
import { LineCounts } from "../design/LineCounts";
import { lazy } from "../design/onDemand";
import { useRun, useService } from "../service/context";
import { t } from "../wording/changes";
import { useReviewing } from "./Reviewing";
import type { Scope, Watched } from "./useComparison";

const ReviewDialog = lazy(async () => (await import("./reviewer/ReviewDialog")).ReviewDialog);

interface Switch {
  isOn: boolean;
  set(isOn: boolean): void;
}

interface Props {
  watched: Watched;
  list: Switch;
  /** None where there is no room for two columns. */
  split: Switch | undefined;
  onUndo(): void;
}

export function Toolbar({ watched, list, split, onUndo }: Props): JSX.Element {
  const { files } = useReviewing();
  const { compared, scope, ignoresWhitespace } = watched;
  const words = t.changes;
  const changes = compared?.scope === scope ? compared.files : [];
  const viewed = changes.filter((each) => files.isViewed(each)).length;
  return (
    <div class="review-tools pane-tools">
      <Picker
        label={words.scope}
        hint={words.scopes[scope].hint}
        face={words.scopes[scope].name}
        value={scope}
        disabled={!compared}
        onPick={(picked) => watched.setScope(picked as Scope)}
      >
        {(compared?.scopes ?? [scope]).map((each) => (
          <option key={each} value={each}>
            {words.scopes[each].name}
          </option>
        ))}
      </Picker>
      <span class="summary">
        {compared && changes.length > 0 && (
          <>
            <span class="ellipsis wide-only muted">
              {words.summary(changes.length + compared.more, viewed, compared.base)}
            </span>{" "}
            <LineCounts {...compared.lines} />
          </>
        )}
      </span>
      <IconButton
        icon={List}
        label={words.list}
        aria-pressed={list.isOn}
        onClick={() => list.set(!list.isOn)}
      />
      {split && (
        <IconButton
          icon={Columns2}
          label={words.split}
          aria-pressed={split.isOn}
          onClick={() => split.set(!split.isOn)}
        />
      )}
      <IconButton
        icon={Pilcrow}
        label={words.ignoreWhitespace}
        aria-pressed={ignoresWhitespace}
        onClick={() => watched.setIgnoresWhitespace(!ignoresWhitespace)}
      />
      <IconButton icon={History} label={t.undo.title} onClick={onUndo} />
      {changes.length > 0 && <AskForReview />}
    </div>
  );
}

function AskForReview(): JSX.Element | null {
  const { runAddress, welcome } = useService();
  const run = useRun().state.run.value;
  const [isAsking, setAsking] = useState(false);
  if (run.archived || !welcome.value?.features.includes("groups")) return null;
  return (
    <>
      <IconButton icon={ScanSearch} label={t.changes.askReview} onClick={() => setAsking(true)} />
      {isAsking && (
        <ReviewDialog
          run={run}
          onStarted={(reviewer) => navigate(runAddress(reviewer))}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
