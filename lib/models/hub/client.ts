import { produceOnce } from "../produce";
import type { CacheAccess } from "../pull-options";
import { download } from "./download";
import { lookUp } from "./look-up";
import type { HubFile } from "./request";

export { lookUp };

/** Brings a file into the cache at `path`. False if the hub has no such file. `sha256` overrules the hub's hash. */
export async function pullFile(
  file: HubFile,
  sha256: string | undefined,
  path: string,
  access: CacheAccess,
): Promise<boolean> {
  const { signal } = access;
  const remote = await lookUp(file, signal);
  if (!remote) return false;
  // Small files would only make a progress bar flicker.
  const onProgress = file.name.endsWith(".safetensors") ? access.onProgress : undefined;
  await produceOnce(path, access, () =>
    download({ ...remote, hash: sha256 ?? remote.hash }, path, { signal, onProgress }),
  );
  return true;
}
