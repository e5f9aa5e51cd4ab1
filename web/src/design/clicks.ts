/** The second click of a double click was aimed at what has just left, not at what took its place. */
export function isRepeatedClick(event: Event): boolean {
  return event instanceof MouseEvent && event.detail > 1;
}
