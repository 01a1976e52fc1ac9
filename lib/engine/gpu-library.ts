import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { SeamlineError } from "../errors";
import { packagePath } from "../paths";
import type { GpuBackend } from "./protocol";

/** The release of node-llama-cpp whose llama.cpp we are built from. Another's back end may load and compute nonsense. */
export const BACKEND_VERSION = "3.21.1";

const PLATFORMS_WITH_PACKAGES: Record<string, string | undefined> = { "linux-x64": "linux-x64", "win32-x64": "win-x64" };

/** A back end that was built with the addon, or else node-llama-cpp's prebuilt one. */
export function findGpuLibrary(device: GpuBackend, addonFolder: string): string {
  const file = process.platform === "win32" ? `ggml-${device}.dll` : `libggml-${device}.so`;
  const own = join(addonFolder, "gpu", file);
  if (existsSync(own)) return own;

  const platform = PLATFORMS_WITH_PACKAGES[`${process.platform}-${process.arch}`];
  if (!platform || device === "metal") throw unavailable(device, "this build has no back end for it");
  const name = `@node-llama-cpp/${platform}-${device}`;
  const install = `run \`npm install --save-exact ${name}@${BACKEND_VERSION}\``;
  const folder = findPackage(name);
  if (!folder) throw unavailable(device, `its back end is not installed; ${install}`);
  const { version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as { version: string };
  if (version !== BACKEND_VERSION) throw unavailable(device, `${name} is the wrong version, ${version}; ${install}`);
  return join(folder, "bins", `${platform}-${device}`, file);
}

function findPackage(name: string): string | undefined {
  try {
    // These packages export nothing but dist/index.js.
    return join(createRequire(packagePath("package.json")).resolve(name), "..", "..");
  } catch {
    return undefined;
  }
}

const CAUSES: [RegExp, string][] = [
  [/libcuda\.so|nvcuda|driver version is insufficient/i, "the NVIDIA driver is missing or too old for CUDA 13"],
  [/cublas|cudart/i, "the CUDA 13 runtime and cuBLAS are not on the library path"],
  [/libvulkan/, "the Vulkan loader is not installed"],
];

/** Names the cause of what llama.cpp logged when a back end gave no device. */
export function explainGpuFailure(logged: string): string {
  const cause = CAUSES.find(([pattern]) => pattern.test(logged))?.[1] ?? "no such GPU was found";
  return logged ? `${cause} (${logged})` : cause;
}

export function unavailable(device: GpuBackend, reason: string): SeamlineError {
  return new SeamlineError(
    "DEVICE_UNAVAILABLE",
    `The device "${device}" can't be used: ${reason}. The devices "auto" and "cpu" work without it.`,
  );
}
