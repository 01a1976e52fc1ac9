import { messageOf } from "../errors";
import { loadAddon, loggedErrors, type Model, type ModelOptions } from "./addon";
import { openGpu, surveyGpus, type Gpu } from "./devices";
import { unavailable } from "./gpu-library";
import { HeadRunner } from "./heads/runner";
import { damaged, readModelFile } from "./model-file";
import type { LoadedModel, ModelSpec } from "./protocol";
import { ScanRunner } from "./scan/runner";

export interface Runner {
  loaded: LoadedModel;
  runner: HeadRunner | ScanRunner;
}

const runners = new Map<string, Runner>();

/** The running model for a file, loaded on first use. One process serves one device and thread count. */
export function runnerFor(spec: ModelSpec): Runner {
  let runner = runners.get(spec.path);
  if (!runner) runners.set(spec.path, (runner = loadOnBestDevice(spec)));
  return runner;
}

function loadOnBestDevice(spec: ModelSpec): Runner {
  if (spec.device === "cpu") return load(spec);
  if (spec.device !== "auto") return load(spec, openGpu(spec.device));
  for (const gpu of surveyGpus().gpus) {
    try {
      return load(spec, gpu);
    } catch {
      // A full GPU is no working GPU. If the file is at fault, the CPU's attempt says so.
    }
  }
  return load(spec);
}

function load(spec: ModelSpec, gpu?: Gpu): Runner {
  const addon = loadAddon();
  const { config, metadata } = readModelFile(spec.path);
  const shape = (config.kind === "heads" ? HeadRunner : ScanRunner).shape(
    config,
    Boolean(gpu),
    spec.sequences,
  );
  const options: ModelOptions = { ...shape, gpu: gpu?.name, threads: spec.threads };

  let model: Model | undefined;
  try {
    model = new addon.Model(spec.path, options);
    const [, offloaded = 0, total = 0] = /offloaded (\d+)\/(\d+) layers/.exec(addon.takeLog()) ?? [];
    const runner =
      config.kind === "heads"
        ? new HeadRunner(model, config, shape)
        : new ScanRunner(model, config, shape, metadata);
    const layers = { total: Number(total), offloaded: Number(offloaded) };
    return {
      runner,
      loaded: { config, device: gpu?.device ?? "cpu", sequences: runner.windowsAtOnce, layers },
    };
  } catch (error) {
    model?.free();
    const reason = loggedErrors(addon) || messageOf(error);
    throw gpu && /alloc|memory/i.test(reason)
      ? unavailable(gpu.device, `it has too little free memory (${reason})`)
      : damaged(spec.path, reason);
  }
}
