import { Check, SquareArrowOutUpRight } from "lucide-preact";
import type { JSX } from "preact";
import { Button, IconButton } from "../design/buttons";
import { MoreMenu } from "../design/MoreMenu";
import { chooseEditor, EDITORS, type Editor, editorChoice } from "../paths/editors";
import type { PathTarget } from "../paths/findPaths";
import { useEditorAddress } from "../paths/PathLink";
import { t } from "../wording/filesPane";

/** Opens the path in the person's editor, with the menu that says which one that is. */
export function EditorLink({ to }: { to: PathTarget }): JSX.Element {
  const { editor, isPreferred } = editorChoice.value;
  const [address, { name }] = [useEditorAddress()(to), EDITORS[editor]];
  const label = address ? t.filesPane.openIn(name) : t.remote.noEditor(name);
  const tick = (isChosen: boolean) => ({ icon: Check, tone: "quiet choice", "aria-pressed": isChosen });
  return (
    <span class="editor-link">
      {address ? (
        <a class="button quiet icon" href={address} aria-label={label} title={label}>
          <SquareArrowOutUpRight />
        </a>
      ) : (
        <IconButton icon={SquareArrowOutUpRight} label={label} disabled />
      )}
      <MoreMenu>
        <p class="small muted">{t.filesPane.editor}</p>
        {(Object.keys(EDITORS) as Editor[]).map((each) => (
          <Button
            key={each}
            {...tick(each === editor)}
            label={EDITORS[each].name}
            onClick={() => chooseEditor({ editor: each })}
          />
        ))}
        <hr />
        <Button
          {...tick(isPreferred)}
          label={t.filesPane.preferEditor}
          title={t.filesPane.preferEditorHint}
          onClick={() => chooseEditor({ isPreferred: !isPreferred })}
        />
      </MoreMenu>
    </span>
  );
}
