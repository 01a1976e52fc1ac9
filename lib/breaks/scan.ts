import type { Engine } from "../engine/client";
import type { LoadedModel, ModelSpec } from "../engine/protocol";
import { readAhead } from "../iterate";
import type { ScanConfig } from "../models/scan-metadata";
import type { Unit } from "../text/unit";
import type { BreakModel } from "./break-model";
import { isEnglish } from "./language";
import { ScanRun, Subheadings } from "./scan-run";
import { ScanWindows } from "./scan-windows";
import { drain, type Passage } from "./windows";

/** An encoder that scores every candidate in one pass. Text that isn't English may have a model of its own. */
export class ScanModel implements BreakModel {
  readonly documentsAtOnce;
  private readonly configs = new Map<ModelSpec, ScanConfig>();

  constructor(
    private readonly engine: Engine,
    private readonly model: ModelSpec,
    readonly loaded: LoadedModel,
    private readonly otherLanguages = model,
  ) {
    this.documentsAtOnce = 4 * loaded.sequences + 4;
    this.configs.set(model, loaded.config as ScanConfig);
  }

  async *findBreaks(units: AsyncIterable<Unit[]>, _: unknown, signal: AbortSignal) {
    let english: boolean | undefined;
    const embed = async (window: Passage[]) => {
      const texts = window.map(({ text }) => text);
      english = isEnglish(texts.join(" "), english);
      const model = english ? this.model : this.otherLanguages;
      const features = await this.engine.call("embed", { model, units: texts }, { signal });
      return { model, features, units: window.map(({ unit }) => unit) };
    };

    const windows = drain(units, new ScanWindows(this.loaded.config.windowChars));
    const subheadings = new Subheadings();
    let current: { model: ModelSpec; run: ScanRun } | undefined;
    for await (const { model, features, units } of readAhead(windows, this.documentsAtOnce, embed)) {
      if (current?.model !== model) {
        if (current) yield await current.run.end();
        const score = (features: Float32Array) => this.engine.call("score", { model, features }, { signal });
        current = { model, run: new ScanRun(await this.configOf(model, signal), score, subheadings) };
      }
      yield await current.run.push(units, features);
    }
    if (current) yield await current.run.end();
  }

  private async configOf(model: ModelSpec, signal: AbortSignal): Promise<ScanConfig> {
    const config =
      this.configs.get(model) ?? ((await this.engine.call("load", model, { signal })).config as ScanConfig);
    this.configs.set(model, config);
    return config;
  }
}
