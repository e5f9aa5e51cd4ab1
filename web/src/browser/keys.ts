import { hasTouchKeyboard } from "./viewport";

// Safari ends a composition before the Enter that confirms it, and only this code tells.
const IME_KEY_CODE = 229;

export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === IME_KEY_CODE;
}

/** A touch keyboard has no Shift+Enter, so its Enter makes a new line. */
export function isSendKey(event: KeyboardEvent): boolean {
  if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return false;
  return event.ctrlKey || event.metaKey || !hasTouchKeyboard();
}
