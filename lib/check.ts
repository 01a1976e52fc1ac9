// Validators for arguments and options. Each returns the value, or throws an error that names it.
import { inspect } from "node:util";
import { distance } from "fastest-levenshtein";

type ErrorClass = TypeErrorConstructor | RangeErrorConstructor;

/** The one wording for a wrong argument: a TypeError for the wrong type, a RangeError for a wrong value. */
export function invalid(
  name: string,
  expected: string,
  received: unknown,
  Class: ErrorClass = TypeError,
): Error {
  const shown = inspect(received, {
    depth: 0,
    maxStringLength: 60,
    maxArrayLength: 5,
    breakLength: Infinity,
  });
  return new Class(`Expected ${expected} for ${name}, received ${shown}`);
}

export function checkString(name: string, value: unknown): string {
  if (typeof value !== "string") throw invalid(name, "a string", value);
  return value;
}

export function checkBoolean(name: string, value: unknown): boolean {
  if (typeof value !== "boolean") throw invalid(name, "true or false", value);
  return value;
}

export function checkInteger(
  name: string,
  value: unknown,
  { min, max = Infinity, orInfinity = false }: { min: number; max?: number; orInfinity?: boolean },
): number {
  const range = max === Infinity ? `of ${min} or more` : `from ${min} to ${max}`;
  const expected = `an integer ${range}${orInfinity ? ", or Infinity" : ""}`;
  if (typeof value !== "number") throw invalid(name, expected, value);
  if (orInfinity && value === Infinity) return value;
  if (!Number.isInteger(value) || value < min || value > max)
    throw invalid(name, expected, value, RangeError);
  return value;
}

export function checkChoice<T extends string>(name: string, value: unknown, choices: readonly T[]): T {
  if (choices.includes(value as T)) return value as T;
  const expected = `one of ${choices.map((choice) => `'${choice}'`).join(", ")}`;
  throw invalid(name, expected, value, typeof value === "string" ? RangeError : TypeError);
}

export function checkFunction<T>(name: string, value: T): T {
  if (typeof value !== "function") throw invalid(name, "a function", value);
  return value;
}

/** By shape, since a signal from another realm fails `instanceof`. */
export function checkSignal(name: string, value: unknown): AbortSignal {
  const signal = value as Partial<AbortSignal> | null | undefined;
  if (typeof signal?.aborted !== "boolean" || typeof signal.addEventListener !== "function") {
    throw invalid(name, "an AbortSignal", value);
  }
  return value as AbortSignal;
}

/** Applies a validator unless the value is undefined. */
export function optional<T, Value, Rest extends unknown[]>(
  check: (name: string, value: Value, ...rest: Rest) => T,
  name: string,
  value: Value | undefined,
  ...rest: Rest
): T | undefined {
  return value === undefined ? undefined : check(name, value, ...rest);
}

/**
 * Refuses anything but undefined or an object whose keys are all known.
 * `synonyms` maps names that other libraries use to the option to suggest.
 */
export function checkOptions<T extends object>(
  options: T | undefined,
  known: readonly string[],
  synonyms: Readonly<Record<string, string>> = {},
): Partial<T> {
  if (options === undefined) return {};
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw invalid("options", "an object", options);
  }
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown === undefined) return options;
  const meant = Object.hasOwn(synonyms, unknown) ? synonyms[unknown] : closestName(unknown, known);
  const hint = meant ? `Did you mean ${meant}?` : `The options are ${known.join(", ")}.`;
  throw new TypeError(`Unknown option ${unknown}. ${hint}`);
}

/** The name that `typo` is probably a misspelling of. */
export function closestName(typo: string, names: readonly string[]): string | undefined {
  const plain = (name: string) => name.toLowerCase().replace(/[-_]/g, "");
  const distances = names.map((name) => distance(plain(typo), plain(name)));
  const least = Math.min(...distances);
  return least <= 2 ? names[distances.indexOf(least)] : undefined;
}
