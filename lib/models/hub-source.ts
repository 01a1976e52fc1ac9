import { join } from "node:path";
import { SeamlineError } from "../errors";
import { PINNED } from "./catalogue";
import { isCommit } from "./hub/names";
import { isIntact } from "./integrity";
import type { CacheAccess } from "./pull-options";
import { readRecord, writeRecord } from "./records";
import { FILES, missingFile, type Source } from "./source";

// eslint-disable-next-line @typescript-eslint/no-require-imports -- a cached model loads without this code
const client = () => require("./hub/client") as typeof import("./hub/client");

/** A repository at one commit: the pinned one, else the newest, or offline the last one seen. */
export function hubSource(repository: string, access: CacheAccess): Source {
  const folder = join(access.cacheDir, "hub", repository);
  const pin = PINNED.get(repository);
  let commit = pin && Promise.resolve(pin.commit);
  const revision = () => (commit ??= mainCommit(repository, join(folder, "main"), access));

  return {
    name: repository,
    identity: async () => `${repository}@${await revision()}`,
    async find(name) {
      const file = { repository, revision: await revision(), name };
      const path = join(folder, file.revision, name);
      if (await isIntact(path, access)) return path;

      const absence = `${path}.absent`;
      if (access.offline) {
        if ((await readRecord(absence)) === undefined) throw notCached(`${name} of ${repository}`, access);
        return undefined;
      }
      if (await client().pullFile(file, pin?.sha256[name], path, access)) return path;
      await writeRecord(absence, "");
      return undefined;
    },
  };
}

async function mainCommit(repository: string, record: string, access: CacheAccess): Promise<string> {
  const known = await readRecord(record);
  if (access.offline) {
    if (isCommit(known)) return known;
    throw notCached(repository, access);
  }
  const markers = [FILES.adapterConfig, FILES.config];
  for (const name of markers) {
    const found = await client().lookUp({ repository, revision: "main", name }, access.signal);
    if (!found) continue;
    if (found.revision !== known) await writeRecord(record, found.revision);
    return found.revision;
  }
  throw missingFile(repository, markers.join(" or "));
}

function notCached(subject: string, { cacheDir }: CacheAccess): SeamlineError {
  return new SeamlineError(
    "OFFLINE",
    `Offline mode is on, and the cache ${cacheDir} has no intact copy of ${subject}. ` +
      "Run `seamline pull` once without offline and HF_HUB_OFFLINE, or copy the cache from a machine that has.",
  );
}
