import type { Engine } from "../engine/client";
import type { LoadedModel, ModelSpec } from "../engine/protocol";
import { SeamlineError } from "../errors";
import type { ResolvedLoadOptions } from "../load-options";
import { SCAN_FILES } from "../models/scan-metadata";
import { preloadDefaultTokenizer } from "../text/tokens";
import type { BreakModel } from "./break-model";
import { HeadModel } from "./heads";
import { ruleBreaks } from "./rules";
import { ScanModel } from "./scan";

const RULES: BreakModel = {
  documentsAtOnce: 1,
  async *findBreaks(units) {
    for await (const some of units) yield ruleBreaks(some);
  },
};

/** Gets a model ready in the engine, downloading and converting it if this is its first use. */
export async function loadBreakModel(
  engine: Engine,
  options: ResolvedLoadOptions & Pick<ModelSpec, "sequences">,
): Promise<BreakModel> {
  const { model: name, device, threads, sequences, signal } = options;
  if (name === "rules") return RULES;

  const path = name === "scan" ? SCAN_FILES.english : await resolveModel(name, options);
  const loaded = await loadInEngine(engine, { path, device, threads, sequences }, signal);
  // A restarted engine must come back on the same device.
  const model = { path, device: loaded.device, threads, sequences };
  if (loaded.config.kind === "heads") {
    const forAdviser = { ...options, model: "scan", device: loaded.device };
    const adviser = loaded.config.priorWeight > 0 ? await loadBreakModel(engine, forAdviser) : undefined;
    return new HeadModel(engine, model, loaded, adviser);
  }
  return new ScanModel(
    engine,
    model,
    loaded,
    name === "scan" ? { ...model, path: SCAN_FILES.multilingual } : model,
  );
}

function resolveModel(name: string, options: ResolvedLoadOptions): Promise<string> {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- the default model starts sooner without it
  return (require("../models/resolve") as typeof import("../models/resolve")).resolveModel(name, options);
}

async function loadInEngine(engine: Engine, model: ModelSpec, signal?: AbortSignal): Promise<LoadedModel> {
  try {
    const loading = engine.call("load", model, { signal });
    // It is slow to load, and costs no waiting while the other process starts.
    preloadDefaultTokenizer();
    return await loading;
  } catch (error) {
    // A GPU back end that ends the process is no working GPU.
    const crashed = error instanceof SeamlineError && error.code === "ENGINE_FAILED";
    if (!crashed || model.device !== "auto") throw error;
    return engine.call("load", { ...model, device: "cpu" }, { signal });
  }
}
