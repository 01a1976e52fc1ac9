import { downloadFailed, withRetries } from "./failure";
import { isCommit } from "./names";
import { describe, type HubFile, request } from "./request";

export interface RemoteFile extends HubFile {
  /** Always a commit, so that the content cannot change during a download. */
  revision: string;
  size: number;
  /** The SHA-256 of a large file; git's SHA-1 of a small one. */
  hash: string;
}

/** What the hub says about a file, from the headers that its own Python client reads. Undefined if it has none. */
export function lookUp(file: HubFile, signal: AbortSignal | undefined): Promise<RemoteFile | undefined> {
  return withRetries(describe(file), signal, () =>
    request({ file, method: "HEAD", signal }, (reply) => {
      if (reply.status === 404) return undefined;
      const revision = reply.firstHeader("x-repo-commit") ?? "";
      const etag = reply.firstHeader("x-linked-etag") ?? reply.headers.get("etag") ?? "";
      const hash = /^(?:W\/)?"?([0-9a-f]{64}|[0-9a-f]{40})"?$/.exec(etag)?.[1];
      const size = reply.firstHeader("x-linked-size") ?? reply.headers.get("content-length") ?? "";
      if (!isCommit(revision) || !hash || !/^\d+$/.test(size)) {
        throw downloadFailed(describe(file), "the reply lacks the commit, hash or size that a hub gives");
      }
      return { ...file, revision, size: Number(size), hash };
    }),
  );
}
