import { CircleCheck } from "lucide-preact";
import type { JSX } from "preact";
import { placeAddress } from "../browser/routing";
import { ButtonLink } from "../design/buttons";
import { Placeholder } from "../design/Placeholder";
import type { Done } from "../protocol";
import { t } from "../wording/branch";
import { doneInWords } from "./doneInWords";

/** Takes the place of the changes of a run that was finished, since its folder may be gone. */
export function Finished({ done }: { done: Done }): JSX.Element {
  return (
    <Placeholder icon={CircleCheck} title={t.branch.finish.done}>
      <p role="status">{doneInWords(done)}</p>
      <ButtonLink href={placeAddress("home")} label={t.branch.finish.leave} />
    </Placeholder>
  );
}
