import { resolve } from "node:path";
import type { OnProgress } from "../progress";
import { defaultCacheDir } from "./cache";

export interface PullOptions {
  /** Default: `SEAMLINE_CACHE`, or the platform's cache folder for this user. */
  cacheDir?: string;
  /** Never use the network. Default: `HF_HUB_OFFLINE`. */
  offline?: boolean;
  signal?: AbortSignal;
  onProgress?: OnProgress;
}

/** `PullOptions` with the defaults applied. */
export interface CacheAccess extends PullOptions {
  cacheDir: string;
  offline: boolean;
}

export function cacheAccess({ cacheDir, offline, signal, onProgress }: PullOptions): CacheAccess {
  return {
    // Absolute, because the engine process may have another working directory.
    cacheDir: resolve(cacheDir ?? defaultCacheDir()),
    offline: offline ?? /^(1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE ?? ""),
    signal,
    onProgress,
  };
}
