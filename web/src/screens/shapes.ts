/**
 * What a screen needs of another machine's answer. The hub does not look into replies, and an answer of
 * the wrong shape, once mixed with the others, would take them all off the screen.
 */

export type Shape = (value: unknown) => boolean;

export const text: Shape = (value) => typeof value === "string";
export const figure: Shape = (value) => typeof value === "number";
/** In seconds. `Date` throws on those beyond its range. */
export const time: Shape = (value) => typeof value === "number" && Math.abs(value) < 8e12;

export const optional =
  (shape: Shape): Shape =>
  (value) =>
    value === null || value === undefined || shape(value);

export const listOf =
  (shape: Shape): Shape =>
  (value) =>
    Array.isArray(value) && value.every(shape);

export const having =
  (fields: Record<string, Shape>): Shape =>
  (value) =>
    typeof value === "object" &&
    value !== null &&
    Object.entries(fields).every(([key, shape]) => shape(Reflect.get(value, key)));
