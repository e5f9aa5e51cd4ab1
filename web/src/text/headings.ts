/** As forges make an anchor from a heading. */
const anchorOf = (words: string): string =>
  words
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, "")
    .replaceAll(" ", "-");

/** Scrolls a document to the heading that has the anchor, or else to its top. */
export function goToHeading(article: HTMLElement | null, anchor: string): void {
  const isNamed = ({ textContent }: Element): boolean =>
    [anchorOf(textContent ?? ""), encodeURIComponent(anchorOf(textContent ?? ""))].includes(anchor);
  article?.scrollTo(0, 0);
  if (anchor) [...(article?.querySelectorAll("h3, h4, h5, h6") ?? [])].find(isNamed)?.scrollIntoView();
}
