import type { LoadedModel } from "../engine/protocol";
import type { ResolvedOptions } from "../options";
import type { Break, Unit } from "../text/unit";

/** Gives each candidate a strength. That is all a model does: `fit` chooses the cuts. */
export interface BreakModel {
  /** What the engine says of the model. `rules` has no engine. */
  loaded?: LoadedModel;
  /** How many documents keep the model busy. */
  documentsAtOnce: number;
  /** Throws if the model can't honour the options. */
  check?(options: ResolvedOptions): void;
  /** The breaks tile the input as the units do. `signal` aborts once the caller wants no more. */
  findBreaks(
    units: AsyncIterable<Unit[]>,
    options: ResolvedOptions,
    signal: AbortSignal,
  ): AsyncIterable<Break[]>;
}
