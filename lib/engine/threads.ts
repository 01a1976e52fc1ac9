import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";

/** Past this, networks this small spend longer meeting at barriers than they gain. */
const MOST_THREADS = 16;

/** One thread for each physical core that this process may use: more is many times slower. */
export function defaultThreads(): number {
  const threadsPerCore = readSetting("/sys/devices/system/cpu/smt/active") === "1" ? 2 : 1;
  const cores = availableParallelism() / threadsPerCore;
  return Math.max(1, Math.floor(Math.min(cores, quotaInCores(), MOST_THREADS)));
}

/** A container's CPU limit, which Node 20 doesn't count. Control groups have two layouts. */
function quotaInCores(): number {
  const [quota, period] = readSetting("/sys/fs/cgroup/cpu.max")?.split(" ") ?? [
    readSetting("/sys/fs/cgroup/cpu/cpu.cfs_quota_us"),
    readSetting("/sys/fs/cgroup/cpu/cpu.cfs_period_us"),
  ];
  const cores = Number(quota) / Number(period);
  return cores > 0 ? cores : Infinity;
}

function readSetting(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8").trim();
  } catch {
    return undefined;
  }
}
