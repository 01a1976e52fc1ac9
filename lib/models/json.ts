import { readFileSync } from "node:fs";
import { invalidFile, unreadableFile } from "./file-errors";

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

/** The value if it is an object, else an empty one: for sections that a file may leave out. */
export function sectionOf(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function parseObject(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export function readObject(path: string): JsonObject {
  let text: string;
  try {
    text = readFileSync(path, "utf8");
  } catch (cause) {
    throw unreadableFile(path, cause);
  }
  const value = parseObject(text.replace(/^\uFEFF/, ""));
  if (!value) throw invalidFile(path, "is not a JSON object");
  return value;
}

export function positiveNumber(path: string, key: string, value: unknown): number {
  if (typeof value === "number" && value > 0 && Number.isFinite(value)) return value;
  throw invalidFile(path, `needs a positive number for "${key}"`);
}

export function positiveInteger(path: string, key: string, value: unknown): number {
  if (isCount(value) && value > 0 && value < 2 ** 31) return value;
  throw invalidFile(path, `needs a positive integer for "${key}"`);
}
