import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { Refusal } from "../../design/Callout";
import type { FileChange } from "../../protocol";
import { useRun } from "../../service/context";
import { sourceOf } from "../../service/images";
import { useLastRead } from "../../service/useLookup";
import { t } from "../../wording/changes";
import type { Compared } from "../useComparison";

interface Props {
  change: FileChange;
  compared: Compared;
}

export const isImage = ({ path }: FileChange): boolean => /\.(png|jpe?g|gif|webp)$/i.test(path);

export function Images(props: Props): JSX.Element {
  return (
    <div class="changed-images">
      {props.change.status !== "added" && <Image {...props} old={true} />}
      {props.change.status !== "deleted" && <Image {...props} old={false} />}
    </div>
  );
}

function Image({ change, compared, old }: Props & { old: boolean }): JSX.Element {
  const { path, version } = change;
  // `compared` changes when any file is edited. This image is fetched again only when its own version changes.
  const { before, after } = useMemo(() => compared, [version]);
  const question = { run: useRun().id, path, before, after, old };
  const { value, failure } = useLastRead({ type: "read_changed_image", ...question }, version);
  const name = t.changes.images[old ? "old" : "new"];
  // Under Git LFS, the change's own sizes are those of the pointers.
  const bytes = value && Math.floor((value.base64.replace(/=+$/, "").length * 3) / 4);
  return (
    <figure class={old ? "old" : "new"}>
      <div>{value ? <img src={sourceOf(value)} alt={name} /> : <Refusal of={{ failure }} />}</div>
      <figcaption class="small muted">{bytes ? `${name} · ${t.common.bytes(bytes)}` : name}</figcaption>
    </figure>
  );
}
