import { createHash, type Hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { unreadableFile } from "./file-errors";
import type { CacheAccess } from "./pull-options";
import { readRecord, writeRecord } from "./records";

export function textDigest(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

export async function hashFile(path: string, hash: Hash, signal: AbortSignal | undefined): Promise<string> {
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) {
    signal?.throwIfAborted();
    hash.update(chunk as Buffer);
  }
  return hash.digest("hex");
}

/** A file's SHA-256, remembered for as long as its size and times stay the same. */
export async function fileDigest(path: string, { cacheDir, signal }: CacheAccess): Promise<string> {
  try {
    const { size, mtimeMs, ctimeMs } = await stat(path);
    const stamp = `${size} ${mtimeMs} ${ctimeMs}`;
    const record = join(cacheDir, "digests", textDigest(path));
    const [knownStamp, known] = (await readRecord(record))?.split("\n") ?? [];
    if (knownStamp === stamp && known?.length === 64) return known;

    const digest = await hashFile(path, createHash("sha256"), signal);
    // A read-only cache still works; it hashes again next time.
    await writeRecord(record, `${stamp}\n${digest}`).catch(() => undefined);
    return digest;
  } catch (cause) {
    signal?.throwIfAborted();
    throw unreadableFile(path, cause);
  }
}

/** Marks a file of the cache as complete, by putting its digest beside it. */
export async function seal(path: string, access: CacheAccess): Promise<void> {
  await writeRecord(`${path}.sha256`, await fileDigest(path, access));
}

/** Whether the file was sealed and has not changed since. */
export async function isIntact(path: string, access: CacheAccess): Promise<boolean> {
  const sealed = await readRecord(`${path}.sha256`);
  const actual = sealed && (await fileDigest(path, access).catch(() => undefined));
  access.signal?.throwIfAborted();
  return Boolean(sealed) && sealed === actual;
}
