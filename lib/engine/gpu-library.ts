import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf, SeamlineError } from "../errors";
import { findDependency } from "../paths";
import type { GpuBackend } from "./protocol";

/** The release of node-llama-cpp whose llama.cpp we are built from. Another's back end may load and compute nonsense. */
export const BACKEND_VERSION = "3.21.1";

const PLATFORMS_WITH_PACKAGES: Record<string, string | undefined> = {
  "linux-x64": "linux-x64",
  "win32-x64": "win-x64",
};

/** A back end that was built with the addon, or else node-llama-cpp's prebuilt one. */
export function findGpuLibrary(device: GpuBackend, addonFolder: string): string {
  // CMake names a loadable module .so on macOS too.
  const file = process.platform === "win32" ? `ggml-${device}.dll` : `libggml-${device}.so`;
  const own = join(addonFolder, "gpu", file);
  if (existsSync(own)) return own;

  const platform = PLATFORMS_WITH_PACKAGES[`${process.platform}-${process.arch}`];
  if (!platform || device === "metal") throw unavailable(device, "not in this build");
  const name = `@node-llama-cpp/${platform}-${device}`;
  const reinstall = (problem: string) =>
    unavailable(device, `${problem}; run \`npm i -E ${name}@${BACKEND_VERSION}\``);
  const found = findDependency(name);
  if (!found) throw reinstall("not installed");
  if (found.version !== BACKEND_VERSION) throw reinstall(`wrong version (${found.version})`);
  const library = join(found.folder, "bins", `${platform}-${device}`, file);
  if (!existsSync(library)) throw reinstall(`its package lacks ${file}`);
  return library;
}

const CAUSES: [RegExp, string][] = [
  [
    /libcuda\.so|nvcuda|driver version is insufficient/i,
    "the NVIDIA driver is missing or too old for CUDA 13",
  ],
  [/cublas|cudart/i, "the CUDA 13 runtime and cuBLAS are not on the library path"],
  [/libvulkan/, "the Vulkan loader is not installed"],
  // Windows doesn't say which library it lacks.
  [/failed to load/, "its back end did not load: check the driver, and for CUDA 13 the runtime and cuBLAS"],
];

/** Names the cause of what llama.cpp logged when a back end gave no device. */
export function explainGpuFailure(logged: string): string {
  const cause = CAUSES.find(([pattern]) => pattern.test(logged))?.[1] ?? "no such GPU was found";
  const detail = logged.replace(/failed to (?:load|initialize backend from) .*?\.(?:so|dll): ?/g, "");
  return detail ? `${cause} (${detail})` : cause;
}

export function unavailable(device: GpuBackend, reason: string): SeamlineError {
  return new SeamlineError(
    "DEVICE_UNAVAILABLE",
    `The device "${device}" can't be used: ${reason}. The devices "auto" and "cpu" work without it.`,
    { cause: reason },
  );
}

/** The reason alone, for a list of devices. */
export function reasonOf(error: unknown): string {
  return messageOf((error as Error).cause ?? error);
}
