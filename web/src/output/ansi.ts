import "./ansi.css";
import Anser from "anser";

const HUES = ["", "blue", "green", "cyan", "red", "magenta", "yellow", ""];
const LEAST_CHROMA = 40;

/** Any of a terminal's colours as the nearest of six, which each theme keeps legible. Greys have none. */
function hue(rgb: string | null): string {
  const channels = rgb?.split(",").map(Number) ?? [0];
  const [least, most] = [Math.min(...channels), Math.max(...channels)];
  if (most - least < LEAST_CHROMA) return "";
  return HUES[channels.reduce((bits, value) => 2 * bits + Number(value > (least + most) / 2), 0)] ?? "";
}

export function spans(text: string): { text: string; classes: string }[] {
  return Anser.ansiToJson(text, { remove_empty: true }).map(({ content, fg, bg, decorations }) => {
    const styles = [hue(fg) || hue(bg), hue(bg) && "marked", ...decorations].filter(Boolean);
    return { text: content, classes: styles.map((style) => `ansi-${style}`).join(" ") };
  });
}
