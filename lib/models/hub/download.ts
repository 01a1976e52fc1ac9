import { createHash } from "node:crypto";
import { open, rename, stat } from "node:fs/promises";
import { hashFile } from "../integrity";
import type { PullOptions } from "../pull-options";
import { discard } from "../records";
import { downloadFailed, PassingFailure, withRetries } from "./failure";
import type { RemoteFile } from "./look-up";
import { describe, type HubReply, request } from "./request";

type Watch = Pick<PullOptions, "signal" | "onProgress">;

/** `target` appears only once its hash is right. After a failure, `target.part` holds what the next try resumes. */
export async function download(file: RemoteFile, target: string, watch: Watch): Promise<void> {
  const partial = `${target}.part`;
  const bytesKept = () =>
    stat(partial).then(
      ({ size }) => size,
      () => 0,
    );
  const attempt = async () => {
    const kept = await bytesKept();
    if (kept === 0 || kept < file.size) {
      const headers = kept > 0 ? { range: `bytes=${kept}-` } : undefined;
      await request({ file, method: "GET", headers, signal: watch.signal }, (reply) =>
        save(reply, file, partial, kept, watch),
      );
    }
    if (await hasRightHash(partial, file, watch.signal)) return;
    await discard(partial);
    const problem = "its content does not have the hash that it should";
    // The fault may lie in the bytes that were kept, so a resumed download earns a fresh start.
    throw kept > 0 ? new PassingFailure(problem) : downloadFailed(describe(file), problem);
  };
  await withRetries(describe(file), watch.signal, attempt, bytesKept);
  await rename(partial, target);
}

async function save(
  reply: HubReply,
  file: RemoteFile,
  partial: string,
  kept: number,
  watch: Watch,
): Promise<void> {
  if (reply.status === 404) throw downloadFailed(describe(file), "the hub lists it but answered 404");
  const resumes = reply.status === 206 && reply.headers.get("content-range")?.startsWith(`bytes ${kept}-`);
  if (!resumes && reply.status !== 200) {
    await discard(partial);
    throw new PassingFailure("the server sent the wrong range");
  }

  let done = resumes ? kept : 0;
  const handle = await open(partial, resumes ? "a" : "w");
  try {
    for await (const chunk of reply.body) {
      done += chunk.length;
      if (done > file.size) throw downloadFailed(describe(file), `it runs past its ${file.size} bytes`);
      await handle.writeFile(chunk);
      watch.onProgress?.({ phase: "download", done, total: file.size });
    }
    await handle.sync();
  } finally {
    await handle.close();
  }
  if (done < file.size) throw new PassingFailure(`it ended after ${done} of ${file.size} bytes`);
}

async function hasRightHash(
  path: string,
  file: RemoteFile,
  signal: AbortSignal | undefined,
): Promise<boolean> {
  const hash =
    file.hash.length === 64 ? createHash("sha256") : createHash("sha1").update(`blob ${file.size}\0`);
  return (await hashFile(path, hash, signal)) === file.hash;
}
