import { dirname } from "node:path";
import { loadBinary, loggedErrors } from "./addon";
import { explainGpuFailure, findGpuLibrary, reasonOf, unavailable } from "./gpu-library";
import { GPU_BACKENDS, type EngineReport, type GpuBackend } from "./protocol";
import { defaultThreads } from "./threads";

export type Gpu = EngineReport["gpus"][number];

const found = new Map<GpuBackend, Gpu>();

/** Loads a GPU back end and returns its first device. Throws DEVICE_UNAVAILABLE with the reason. */
export function openGpu(device: GpuBackend): Gpu {
  const known = found.get(device);
  if (known) return known;

  const { addon, path } = loadBinary();
  const library = findGpuLibrary(device, dirname(path));
  const before = addon.devices().length;
  addon.takeLog();
  addon.loadBackend(library);
  const added = addon.devices().at(before);
  if (!added) throw unavailable(device, explainGpuFailure(loggedErrors(addon)));

  const gpu = { device, name: added.name, description: added.description, library };
  found.set(device, gpu);
  return gpu;
}

export function surveyGpus(): Pick<EngineReport, "gpus" | "unavailable"> {
  const survey: ReturnType<typeof surveyGpus> = { gpus: [], unavailable: [] };
  for (const device of GPU_BACKENDS) {
    try {
      survey.gpus.push(openGpu(device));
    } catch (error) {
      survey.unavailable.push({ device, reason: reasonOf(error) });
    }
  }
  return survey;
}

export function describe(): EngineReport {
  const { addon, path, cpuLibrary } = loadBinary();
  const [{ description, features }] = addon.devices().filter(({ backend }) => backend === "CPU");
  return {
    binary: path,
    llamaVersion: addon.version(),
    cpu: { library: cpuLibrary, description, features },
    ...surveyGpus(),
    threads: defaultThreads(),
  };
}
