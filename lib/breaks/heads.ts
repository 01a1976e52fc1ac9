import { Readable } from "node:stream";
import type { Engine } from "../engine/client";
import type { Head, HeadWindow, LoadedModel, ModelSpec } from "../engine/protocol";
import { readAhead } from "../iterate";
import type { ResolvedOptions } from "../options";
import { LEVEL_STRENGTH, type Break, type Unit } from "../text/unit";
import type { BreakModel } from "./break-model";
import { HeadWindows, type OverlappingWindow } from "./head-windows";
import { applyHeads, refuseChapters, type WrittenHead } from "./located-heads";
import { ruleBreaks } from "./rules";
import { drain } from "./windows";

/** A decoder that writes the first words of each segment. */
export class HeadModel implements BreakModel {
  readonly documentsAtOnce;

  constructor(
    private readonly engine: Engine,
    private readonly model: ModelSpec,
    readonly loaded: LoadedModel,
    /** Gives guided decoding its prior. */
    private readonly adviser?: BreakModel,
  ) {
    this.documentsAtOnce = loaded.sequences + 2;
  }

  check({ level }: ResolvedOptions): void {
    refuseChapters(level);
  }

  async *findBreaks(units: AsyncIterable<Unit[]>, options: ResolvedOptions, signal: AbortSignal) {
    const guided = options.decoding === "guided";
    const logOdds = new WeakMap<Unit, number>();
    const advice = guided ? this.adviser?.findBreaks(units, options, signal) : undefined;
    const windows = drain(
      advice ? noteOdds(advice, logOdds) : units,
      new HeadWindows(this.loaded.config.windowChars),
    );
    // The first window runs alone: its decisions would each wait for a batch of later text, and delay the first segment.
    let firstDone: Promise<void> | undefined;
    const start = async (window: OverlappingWindow) => {
      if (firstDone) await firstDone;
      const prior = advice && window.passages.map(({ unit }) => logOdds.get(unit) ?? 0);
      const { heads, done } = this.write({ ...promptFor(window, guided), prior }, signal);
      firstDone ??= done;
      return { window, heads };
    };
    for await (const { window, heads } of readAhead(windows, this.documentsAtOnce, start)) {
      yield* (guided ? guidedBreaks : alignedBreaks)(window, heads);
    }
  }

  /** Starts the window now, and holds its heads until they are read. */
  private write(window: HeadWindow, signal: AbortSignal) {
    const heads = new Readable({ objectMode: true, read() {} }).on("error", () => {});
    const done = this.engine
      .call("heads", { model: this.model, window }, { signal, onEvent: (head) => heads.push(head) })
      .then(
        () => void heads.push(null),
        (error: Error) => void heads.destroy(error),
      );
    return { heads: heads as AsyncIterable<Head>, done };
  }
}

async function* noteOdds(
  advice: AsyncIterable<Break[]>,
  logOdds: WeakMap<Unit, number>,
): AsyncGenerator<Unit[]> {
  for await (const breaks of advice) {
    for (const candidate of breaks) logOdds.set(candidate.unit, candidate.logOdds ?? 0);
    yield breaks.map(({ unit }) => unit);
  }
}

function promptFor({ passages }: OverlappingWindow, guided: boolean): HeadWindow {
  const choices = passages.flatMap(({ unit, text }, index) => (text && !unit.bound ? index : []));
  return { units: passages.map(({ text }) => text), choices: guided ? choices : undefined };
}

async function* guidedBreaks({ passages, from, to }: OverlappingWindow, heads: AsyncIterable<Head>) {
  const breaks = ruleBreaks(passages.map(({ unit }) => unit));
  let next = from;
  for await (const head of heads) {
    const { unit: at = -1 } = head;
    if (at < next || at >= to) continue;
    const written = asWritten(head);
    breaks[at] = {
      ...written,
      unit: breaks[at].unit,
      strength: Math.max(written.strength, breaks[at].strength),
    };
    yield breaks.slice(next, at + 1);
    next = at + 1;
  }
  yield breaks.slice(next, to);
}

async function* alignedBreaks({ passages, from, to }: OverlappingWindow, heads: AsyncIterable<Head>) {
  const units = passages.map(({ unit }) => unit);
  const written: WrittenHead[] = [];
  for await (const head of heads) written.push(asWritten(head));
  const isOwn = ({ unit }: Break) =>
    unit.start >= units[from].start && unit.start < (units[to]?.start ?? Infinity);
  yield applyHeads(units, written).filter(isOwn);
}

function asWritten({ text, probability, topic, summary }: Head): WrittenHead {
  const { section, chapter } = LEVEL_STRENGTH;
  return { head: text, topic, summary, strength: section + 0.96 * (chapter - section) * probability };
}
