import { resolve } from "node:path";
import { invalid } from "../check";
import { SeamlineError } from "../errors";
import { CATALOGUE } from "./catalogue";
import { invalidFile } from "./file-errors";
import { prepareModel } from "./prepare";
import { cacheAccess, type PullOptions } from "./pull-options";
import { readBytes } from "./read-bytes";

/** The path of a ready GGUF. A catalogue model is downloaded and converted on first use, and needs no network after. */
export async function resolveModel(nameOrGgufPath: string, options: PullOptions = {}): Promise<string> {
  if (isGgufPath(nameOrGgufPath)) return checkedGguf(resolve(nameOrGgufPath));
  const recipe = CATALOGUE.find(({ name }) => name === nameOrGgufPath);
  if (!recipe) {
    const names = CATALOGUE.map(({ name }) => `'${name}'`).join(", ");
    throw invalid(
      "model",
      `${names}, a .gguf file's path or (with nothing to pull) 'scan' or 'rules'`,
      nameOrGgufPath,
      RangeError,
    );
  }

  const access = cacheAccess(options);
  try {
    return await prepareModel(recipe, { ...access, offline: true });
  } catch (error) {
    const hubMayHelp = error instanceof SeamlineError && ["OFFLINE", "MODEL_NOT_FOUND"].includes(error.code);
    if (access.offline || !hubMayHelp) throw error;
    return prepareModel(recipe, access);
  }
}

export function isGgufPath(name: string): boolean {
  return /\.gguf$/i.test(name);
}

function checkedGguf(path: string): string {
  if (readBytes(path, 0, 4).toString("latin1") !== "GGUF") throw invalidFile(path, "is not a GGUF file");
  return path;
}
