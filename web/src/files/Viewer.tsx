import "./viewer.css";
import { ChevronLeft, File, FileDigit, FileLock, FileQuestionMark } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { IconButton } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { CopyButton } from "../design/CopyButton";
import { Loading, Placeholder } from "../design/Placeholder";
import { Segments } from "../design/Segments";
import { sentenceOf } from "../design/sentenceOf";
import type { FileView } from "../protocol";
import { useRun } from "../service/context";
import type { Failure } from "../service/Failure";
import { MARKDOWN_CHARS } from "../text/Markdown";
import { t } from "../wording/filesPane";
import { folderName, relativeTo } from "../wording/format";
import { Document } from "./Document";
import { EditorLink } from "./EditorLink";
import { Namesakes } from "./Matches";
import { PageTurner } from "./PageTurner";
import { PathName } from "./PathName";
import { Picture } from "./Picture";
import { Source } from "./Source";
import type { Read, Wanted } from "./useFile";

interface Props {
  wanted: Wanted;
  read: Read | undefined;
  onOpen(wanted: Wanted): void;
  onClose(): void;
}

function isDocument({ path, page }: FileView): boolean {
  const isWhole = page?.start === 0 && page.end === page.size;
  return isWhole && /\.(md|markdown|mdx)$/i.test(path) && page.text.length <= MARKDOWN_CHARS;
}

export function Viewer({ wanted, read, onOpen, onClose }: Props): JSX.Element {
  const { cwd } = useRun().state.run.value;
  const [chosen, choose] = useState<{ of: Wanted; showsSource: boolean } | undefined>(undefined);
  const shown = read?.wanted ?? wanted;
  const view = read?.view;
  const path = view?.path ?? relativeTo(cwd, shown.path);
  const hasTwoForms = view?.page && (view.image || isDocument(view));
  // A line can only be pointed at in the source.
  const showsSource =
    chosen?.of === shown ? chosen.showsSource : shown.line !== undefined || shown.offset !== undefined;
  const forms = [false, true].map((value) => ({ value, name: t.filesPane[value ? "source" : "rendered"] }));

  function content(): JSX.Element {
    if (read?.failure) return <NotShown failure={read.failure} wanted={shown} onOpen={onOpen} />;
    if (!view || view.kind === "folder") return <Loading />;
    const { image, page, bytes } = view;
    if (image && !(page && showsSource))
      return <Picture image={image} name={folderName(path)} bytes={bytes} />;
    if (!page)
      return (
        <Placeholder icon={FileDigit} title={t.filesPane.binary}>
          {t.common.bytes(bytes)}
        </Placeholder>
      );
    if (!page.text) return <Placeholder icon={File} title={t.filesPane.emptyFile} />;
    if (hasTwoForms && !showsSource)
      return <Document text={page.text} path={path} wanted={shown} onOpen={onOpen} />;
    return (
      <>
        <Source key={path} page={page} path={path} wanted={shown} />
        {page.end - page.start < page.size && (
          <PageTurner page={page} onGo={(place) => onOpen({ path, ...place })} />
        )}
      </>
    );
  }

  return (
    <div class="file-viewer">
      <header>
        <IconButton tone="to-tree" icon={ChevronLeft} label={t.filesPane.toTree} onClick={onClose} />
        <h2 tabIndex={-1} title={path}>
          <PathName path={path} />
        </h2>
        {hasTwoForms && (
          <Segments
            label={t.filesPane.form}
            segments={forms}
            chosen={showsSource}
            onPick={(value) => choose({ of: shown, showsSource: value })}
          />
        )}
        <CopyButton text={path} label={t.filesPane.copyPath} />
        <EditorLink to={{ path, line: shown.line }} />
      </header>
      {content()}
    </div>
  );
}

function NotShown(props: { failure: Failure; wanted: Wanted; onOpen(wanted: Wanted): void }): JSX.Element {
  const { failure, wanted, onOpen } = props;
  const { cwd } = useRun().state.run.value;
  const path = relativeTo(cwd, wanted.path);
  const sentence = <p>{sentenceOf({ code: failure.code, subject: path })}</p>;
  if (failure.code === "file_missing")
    return (
      <Placeholder icon={FileQuestionMark} title={t.filesPane.missing}>
        {sentence}
        <Namesakes
          path={path}
          isAbsolute={wanted.path.startsWith("/")}
          onOpen={(found) => onOpen({ ...wanted, path: found })}
        />
      </Placeholder>
    );
  if (["file_outside", "file_secret", "file_ignored"].includes(failure.code))
    return (
      <Placeholder icon={FileLock} title={t.filesPane.notShown}>
        {sentence}
      </Placeholder>
    );
  return (
    <div class="refused">
      <Refusal of={{ failure }} />
    </div>
  );
}
