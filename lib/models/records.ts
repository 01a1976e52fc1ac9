import { randomUUID } from "node:crypto";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { explainWriteError } from "./file-errors";

/** A record is a line of the cache's bookkeeping, in a file of its own. A lost one only costs work. */
export function readRecord(path: string): Promise<string | undefined> {
  return readFile(path, "utf8").catch(() => undefined);
}

/** Readers see the old record or the new one, never a part. */
export async function writeRecord(path: string, text: string): Promise<void> {
  const temporary = temporaryPath(path);
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(temporary, text);
    await rename(temporary, path);
  } catch (error) {
    await discard(temporary);
    throw explainWriteError(path, error);
  }
}

export function temporaryPath(target: string): string {
  return `${target}.${randomUUID()}.tmp`;
}

export function isTemporaryOf(target: string, name: string): boolean {
  return name.startsWith(target) && /^\.[0-9a-f-]{36}\.tmp$/.test(name.slice(target.length));
}

/** Removes a file if it can. Never throws, so that cleaning up hides no earlier error. */
export function discard(path: string): Promise<void> {
  return rm(path, { force: true }).catch(() => undefined);
}
