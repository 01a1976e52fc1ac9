import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { explainWriteError } from "./file-errors";
import { isIntact, seal } from "./integrity";
import type { CacheAccess } from "./pull-options";

const POLL_MS = 100;
const STALE_MS = 10_000;

/** Has `write` put a file of the cache in place and seals it, unless another caller or process does so first. */
export async function produceOnce(
  path: string,
  access: CacheAccess,
  write: () => Promise<void>,
): Promise<void> {
  await exclusively(path, access.signal, async () => {
    if (await isIntact(path, access)) return;
    await write();
    await seal(path, access);
  });
}

/** Runs `work` with the right to write `path`. A killed holder's lock expires. */
export async function exclusively(
  path: string,
  signal: AbortSignal | undefined,
  work: () => Promise<void>,
): Promise<void> {
  let release: (() => Promise<void>) | undefined;
  try {
    await mkdir(dirname(path), { recursive: true });
    while (!(release = await tryLock(path))) await sleep(POLL_MS, undefined, { signal });
    await work();
  } catch (error) {
    signal?.throwIfAborted();
    throw explainWriteError(path, error);
  } finally {
    await release?.().catch(() => undefined);
  }
}

async function tryLock(path: string): Promise<(() => Promise<void>) | undefined> {
  try {
    // Losing the lock, as after a laptop's sleep, only repeats work: files arrive whole, by a rename.
    return await lock(path, { realpath: false, stale: STALE_MS, onCompromised: () => undefined });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ELOCKED") return undefined;
    throw error;
  }
}
