import { readdir, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import envPaths from "env-paths";

export interface CachedModel {
  /** A catalogue name, or the last part of the converted repository's or folder's name. */
  name: string;
  quantization: string;
  path: string;
  bytes: number;
}

const MODEL_FILE = /^(.+)\.(\w+)\.[0-9a-f]{16}\.gguf$/;

/** `SEAMLINE_CACHE`, or the platform's cache folder for this user. */
export function defaultCacheDir(): string {
  return resolve(process.env.SEAMLINE_CACHE || envPaths("seamline", { suffix: "" }).cache);
}

/** `key` is a SHA-256 of everything that decides the file's bytes. */
export function cachedModelPath(cacheDir: string, name: string, quantization: string, key: string): string {
  const safeName = name.replace(/[^\w.-]/g, "_").slice(0, 80) || "model";
  return join(cacheDir, "models", `${safeName}.${quantization}.${key.slice(0, 16)}.gguf`);
}

/** The converted models in a cache; none if it is missing or unreadable. */
export async function listCachedModels(cacheDir = defaultCacheDir()): Promise<CachedModel[]> {
  const folder = resolve(cacheDir, "models");
  const models: CachedModel[] = [];
  for (const file of (await readdir(folder).catch(() => [])).sort()) {
    const match = MODEL_FILE.exec(file);
    const path = join(folder, file);
    const stats = match && (await stat(path).catch(() => undefined));
    if (stats) models.push({ name: match[1], quantization: match[2], path, bytes: stats.size });
  }
  return models;
}
