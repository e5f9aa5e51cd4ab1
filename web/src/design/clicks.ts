/** Whether this is the second click of a double click. The first may have put another control under the pointer. */
export function isRepeatedClick(event: Event): boolean {
  return event instanceof MouseEvent && event.detail > 1;
}
