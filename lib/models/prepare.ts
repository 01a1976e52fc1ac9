import type { Recipe } from "./catalogue";
import { isIntact } from "./integrity";
import { planModel, plannedPath } from "./plan";
import type { CacheAccess } from "./pull-options";

// eslint-disable-next-line @typescript-eslint/no-require-imports -- a cached model loads without this code
const builder = () => require("./build") as typeof import("./build");

/** The path of the recipe's GGUF: `out` if given, else in the cache, where it is made only if missing or damaged. */
export async function prepareModel(recipe: Recipe, access: CacheAccess, out?: string): Promise<string> {
  access.signal?.throwIfAborted();
  const plan = await planModel(recipe, access);
  if (out !== undefined) {
    await builder().buildAt(plan, out, access);
    return out;
  }
  const path = await plannedPath(plan, access.cacheDir);
  if (!(await isIntact(path, access))) await builder().buildInCache(plan, path, access);
  return path;
}
