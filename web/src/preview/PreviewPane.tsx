import "../shells/shells.css";
import "./preview.css";
import { Unplug } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Loading, Placeholder } from "../design/Placeholder";
import { useRun } from "../service/context";
import { localAddress } from "../service/localLinks";
import type { PaneProps } from "../service/OpenPane";
import { usePorts } from "../shells/usePorts";
import { t } from "../wording/shells";
import { AddressBar } from "./AddressBar";
import { Frame } from "./Frame";
import { NoServer } from "./NoServer";
import type { Place } from "./useAddress";

interface Visit {
  place: Place;
  /** Rises at each load. */
  round: number;
  /** Whether its port was ever seen listening. If that server then stops, the pane moves to another port of the run. */
  wasServed: boolean;
}

export function PreviewPane({ target, isShown }: PaneProps<"preview">): JSX.Element {
  const own = useRun().state.run.value.port;
  const ports = usePorts(isShown);
  const [visit, setVisit] = useState<Visit | undefined>(undefined);
  const [isNarrow, setNarrow] = useState(false);
  const go = (place: Place): void =>
    setVisit((last) => ({ place, round: (last?.round ?? 0) + 1, wasServed: false }));
  const isServed = ports?.some(({ port }) => port === visit?.place.port) ?? false;

  useLayoutEffect(() => {
    const likeliest = ports?.find(({ port }) => port === own) ?? ports?.[0];
    if (visit && isServed && !visit.wasServed) setVisit({ ...visit, wasServed: true });
    else if (likeliest && !isServed && (visit?.wasServed ?? true)) go({ port: likeliest.port, path: "/" });
  }, [ports, visit]);
  useLayoutEffect(() => target && go(target), [target]);

  if (!ports) return <Loading />;
  if (!visit || (visit.wasServed && ports.length === 0)) return <NoServer isShown={isShown} />;
  const { place, round } = visit;
  return (
    <>
      <AddressBar
        place={place}
        ports={ports}
        isShown={isShown}
        isNarrow={isNarrow}
        onGo={go}
        onNarrow={setNarrow}
      />
      {isServed ? (
        <Frame key={round} place={place} isShown={isShown} isNarrow={isNarrow} />
      ) : (
        <Placeholder icon={Unplug} title={t.preview.silent(place.port)}>
          <p>{t.preview.silentWhy}</p>
          <a href={localAddress(place.port, place.path)} target="_blank" rel="noopener noreferrer">
            {t.preview.direct}
          </a>
        </Placeholder>
      )}
    </>
  );
}
