/** How images and files are added to a message, and shown beside it. */

import "./attached.css";
import { FileText, Paperclip, X } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { IconButton } from "../design/buttons";
import { type Attachments, isFile } from "../service/Attachments";
import { FORMATS } from "../service/images";
import { t } from "../wording";

/** The attachments, in the order in which they are sent. `onChange` lets the caller take back the focus. */
export function Attached({ of, onChange }: { of: Attachments; onChange?(): void }): JSX.Element | null {
  const all = of.all.value;
  if (all.length === 0) return null;
  const images: Blob[] = all.filter((each): boolean => !isFile(each));

  function remove(attachment: Blob): void {
    of.set(all.filter((other) => other !== attachment));
    onChange?.();
  }

  return (
    <ol class="attached plain-list" aria-label={all.some(isFile) ? t.files.attached : t.images.attached}>
      {all.map((each) => {
        const [name, place] = [isFile(each) ? each.name : undefined, images.indexOf(each) + 1];
        return (
          <li key={each} class="flex-row">
            {place ? <Thumbnail image={each} label={t.images.nth(place)} /> : <FileText />}
            <span>
              <strong class="ellipsis" title={name}>
                {name ?? FORMATS.get(each.type)}
              </strong>{" "}
              <span class="muted">{t.common.bytes(each.size)}</span>
            </span>
            <IconButton
              icon={X}
              label={place ? t.images.remove(place) : t.files.remove(name ?? "")}
              onClick={() => remove(each)}
            />
          </li>
        );
      })}
    </ol>
  );
}

function Thumbnail({ image, label }: { image: Blob; label: string }): JSX.Element {
  const address = useMemo(() => URL.createObjectURL(image), [image]);
  useEffect(() => () => URL.revokeObjectURL(address), [address]);
  return <img src={address} alt={label} />;
}

interface ButtonProps {
  to: Attachments;
  takesImages: boolean;
  onChange?(): void;
}

export function AttachButton({ to, takesImages, onChange }: ButtonProps): JSX.Element {
  const picker = useRef<HTMLInputElement>(null);

  function attachPicked({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
    to.add([...(input.files ?? [])], takesImages);
    input.value = "";
    onChange?.();
  }

  return (
    <>
      <input ref={picker} type="file" multiple hidden onChange={attachPicked} />
      <IconButton
        icon={Paperclip}
        label={takesImages ? t.files.attach : t.files.attachFiles}
        onClick={() => picker.current?.click()}
      />
    </>
  );
}

export function attachPasted(event: ClipboardEvent, to: Attachments, takesImages: boolean): void {
  const files = [...(event.clipboardData?.files ?? [])];
  // An office program puts a picture of the text beside the text.
  const types = event.clipboardData?.types ?? [];
  if (files.length === 0 || (types.includes("text/plain") && types.includes("text/html"))) return;
  event.preventDefault();
  to.add(files, takesImages);
}
