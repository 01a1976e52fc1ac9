import { setTimeout as sleep } from "node:timers/promises";
import { SeamlineError } from "../../errors";

const ATTEMPTS = 3;
const PAUSE_MS = 250;

export const CHECK_NETWORK = "Check the network, any proxy and HF_ENDPOINT, then try again.";

/** A failure that another attempt may not meet. */
export class PassingFailure extends Error {}

export function downloadFailed(subject: string, problem: string, remedy = CHECK_NETWORK): SeamlineError {
  return new SeamlineError("DOWNLOAD_FAILED", `Cannot download ${subject}: ${problem}. ${remedy}`);
}

/** Repeats `attempt` after a `PassingFailure`. One that raised `bytesKept` to a new high is not counted. */
export async function withRetries<T>(
  subject: string,
  signal: AbortSignal | undefined,
  attempt: () => Promise<T>,
  bytesKept: () => Promise<number> = () => Promise.resolve(0),
): Promise<T> {
  let best = await bytesKept();
  for (let failures = 0; ;) {
    try {
      return await attempt();
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof PassingFailure)) throw error;
      const kept = await bytesKept();
      failures = kept > best ? 0 : failures + 1;
      best = Math.max(best, kept);
      if (failures === ATTEMPTS) throw downloadFailed(subject, error.message);
      await sleep(PAUSE_MS * 2 ** failures, undefined, { signal }).catch(() => signal?.throwIfAborted());
    }
  }
}
