import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { unreadableFile } from "./file-errors";
import { fileDigest } from "./integrity";
import type { CacheAccess } from "./pull-options";
import { FILES, type Source } from "./source";

export function folderSource(folder: string, access: CacheAccess): Source {
  return {
    name: folder,
    async identity() {
      const files = await readdir(folder).catch((cause) => Promise.reject(unreadableFile(folder, cause)));
      const inputs = files.filter(
        (file) => file.endsWith(".safetensors") || Object.values(FILES).includes(file),
      );
      const digests = inputs
        .sort()
        .map(async (file) => `${file}:${await fileDigest(join(folder, file), access)}`);
      return (await Promise.all(digests)).join();
    },
    find(file) {
      const path = join(folder, file);
      return Promise.resolve(existsSync(path) ? path : undefined);
    },
  };
}
