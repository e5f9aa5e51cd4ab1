/** The form that an MCP server asks for: its fields, what a person has entered in them, and what is sent. */

import type { Answer } from "../protocol";
import type { Entry, Remark } from "../service/drafts";
import { t } from "../wording";

export interface Option {
  value: string;
  label: string;
}

const FORMATS = ["email", "uri", "date", "date-time"] as const;

export interface Field {
  name: string;
  label: string;
  description: string;
  kind: "text" | (typeof FORMATS)[number] | "number" | "integer" | "boolean" | "one" | "several";
  required: boolean;
  options: Option[];
  /** Bounds on the value of a number, the length of a text, or the number of choices. */
  least: number | undefined;
  most: number | undefined;
  initial: Entry;
}

type Value = NonNullable<Answer["answers"]>[string];
type Schema = Record<string, unknown>;

// A server can send anything, and nothing here may throw on it.
const asSchema = (value: unknown): Schema => (value && typeof value === "object" ? (value as Schema) : {});
const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const asString = (value: unknown): string => (typeof value === "string" ? value : "");
const asNumber = (value: unknown): number | undefined => (typeof value === "number" ? value : undefined);

function optionsOf(schema: Schema): Option[] {
  const names = asList(schema.enumNames);
  const titled = asList(schema.oneOf ?? schema.anyOf).map(asSchema);
  const plain = asList(schema.enum).map((value, index) => ({ const: value, title: names[index] }));
  return [...titled, ...plain].flatMap(({ const: value, title }) =>
    typeof value === "string" ? { value, label: asString(title) || value } : [],
  );
}

function kindOf(schema: Schema): Field["kind"] {
  if (schema.type === "array") return "several";
  if (schema.type === "number" || schema.type === "integer" || schema.type === "boolean") return schema.type;
  if (optionsOf(schema).length) return "one";
  return FORMATS.find((format) => format === schema.format) ?? "text";
}

/** The control for a moment holds local time, with no zone. */
function asLocalTime(moment: string): string | null {
  const date = new Date(moment);
  if (Number.isNaN(date.getTime())) return null;
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

/**
 * A field's default, but only if its control can show it. Otherwise a value would be sent that the person never saw.
 */
function initialOf(kind: Field["kind"], options: Option[], preset: unknown): Entry {
  const offered = options.map(({ value }) => value);
  if (kind === "several") return offered.filter((value) => asList(preset).includes(value));
  if (kind === "one") return offered.find((value) => value === preset) ?? null;
  if (kind === "boolean") return typeof preset === "boolean" ? preset : null;
  if (kind === "number" || kind === "integer") return asNumber(preset)?.toString() ?? null;
  if (kind === "date-time") return asLocalTime(asString(preset));
  return asString(preset) || null;
}

export function fieldsOf(requested: unknown): Field[] {
  const { properties, required } = asSchema(requested);
  return Object.entries(asSchema(properties)).map(([name, described]) => {
    const schema = asSchema(described);
    const kind = kindOf(schema);
    const options = optionsOf(kind === "several" ? asSchema(schema.items) : schema);
    return {
      name,
      label: asString(schema.title) || name,
      description: asString(schema.description),
      kind,
      required: asList(required).includes(name),
      options,
      least: asNumber(schema.minimum ?? schema.minLength ?? schema.minItems),
      most: asNumber(schema.maximum ?? schema.maxLength ?? schema.maxItems),
      initial: initialOf(kind, options, schema.default),
    };
  });
}

/** Undefined for a field that is left out of the answer. */
function sentFor({ kind, required, initial }: Field, entry: Entry): Value | undefined {
  if (kind === "boolean") return entry ?? (required ? false : undefined);
  if (Array.isArray(entry)) {
    // An emptied list is sent as such. If it were left out, the server would use its default.
    return entry.length || required || asList(initial).length ? entry : undefined;
  }
  if (typeof entry !== "string" || (entry === "" && kind !== "one")) return undefined;
  if (kind === "number" || kind === "integer") return Number(entry);
  if (kind === "date-time") return new Date(entry).toJSON() ?? entry;
  return entry;
}

function isWellFormed(kind: Field["kind"], value: Value): boolean {
  if (kind === "number") return Number.isFinite(value);
  if (kind === "integer") return Number.isSafeInteger(value);
  if (kind === "email") return /^[^\s@]+@[^\s@]+$/.test(String(value));
  if (kind === "uri") return URL.canParse(String(value));
  if (kind === "date" || kind === "date-time") return /^\d{4}-\d\d-\d\d/.test(String(value));
  return true;
}

/** What is wrong with an entry, in words. Empty if nothing is. */
export function faultOf(field: Field, entry: Entry): string {
  const { kind, required, least = Number.NEGATIVE_INFINITY, most = Number.POSITIVE_INFINITY } = field;
  const value = sentFor(field, entry);
  if (value === undefined) return required ? t.elicitation.missing : "";
  if (!isWellFormed(kind, value)) return t.elicitation.malformed(kind);
  if (typeof value === "boolean") return "";
  const size = typeof value === "number" ? value : [...value].length;
  const measure = typeof value === "number" ? "value" : kind === "several" ? "choices" : "length";
  if (size < least) return t.elicitation.atLeast[measure](least);
  return size > most ? t.elicitation.atMost[measure](most) : "";
}

export function answersOf(fields: Field[], entries: Entry[]): Record<string, Value> {
  const values = fields.map((field, index) => [field.name, sentFor(field, entries[index] ?? null)]);
  return Object.fromEntries(values.filter(([, value]) => value !== undefined));
}

/** One remark for each field that the person has changed. */
export function formRemarks(fields: Field[], entries: Entry[]): Remark[] {
  return fields.flatMap(({ label, kind, options, initial }, index) => {
    const entry = entries[index] ?? "";
    if (String(entry) === "" || String(entry) === String(initial)) return [];
    const words = [entry].flat().map((each) => {
      if (typeof each === "boolean") return each ? t.elicitation.yes : t.elicitation.no;
      return options.find(({ value }) => value === each)?.label ?? each;
    });
    return {
      text: t.elicitation.remark(label, words.join(", ")),
      typed: kind !== "boolean" && options.length === 0,
    };
  });
}
