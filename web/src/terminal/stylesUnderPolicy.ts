/**
 * xterm.js styles itself through `<style>` elements and `style` attributes, which the page's content security
 * policy forbids. Both are turned into the CSS object model, which it allows, so that it can stay strict.
 * xterm.js has an option for another document, but most of it goes to the global one all the same.
 */

const create = Document.prototype.createElement.bind(document);

function sheetInPlaceOfStyle(): HTMLElement {
  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  function remove(): void {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
  }
  const element = Object.assign(create("template"), { remove });
  return Object.defineProperty(element, "textContent", { set: (css) => sheet.replaceSync(css) });
}

function setAttribute(this: HTMLElement, name: string, value: string): void {
  if (name === "style") this.style.cssText = value;
  else Element.prototype.setAttribute.call(this, name, value);
}

function createElement(tag: string): HTMLElement {
  if (tag === "style") return sheetInPlaceOfStyle();
  return tag === "span" ? Object.assign(create(tag), { setAttribute }) : create(tag);
}

let terminals = 0;

/** For as long as a terminal is open. Gives what undoes it. */
export function adaptToPolicy(): () => void {
  terminals++;
  Object.assign(document, { createElement });
  return () => {
    if (--terminals > 0) return;
    Reflect.deleteProperty(document, "createElement");
    document.adoptedStyleSheets = [];
  };
}
