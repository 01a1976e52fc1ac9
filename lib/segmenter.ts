import { setMaxListeners } from "node:events";
import { setImmediate } from "node:timers/promises";
import type { BreakModel } from "./breaks/break-model";
import { loadBreakModel } from "./breaks/load";
import { checkString, invalid } from "./check";
import { Engine } from "./engine/client";
import type { Device } from "./engine/protocol";
import { SeamlineError } from "./errors";
import { Fitter } from "./fit/fitter";
import { isIterable, readAhead, untilAborted } from "./iterate";
import { resolveLoadOptions, type LoadOptions } from "./load-options";
import { resolveOptions, type ResolvedOptions, type SegmentOptions } from "./options";
import type { Segment } from "./segment";
import { CandidateFinder } from "./text/candidates";
import type { Unit } from "./text/unit";

type Many<Item> = Iterable<Item> | AsyncIterable<Item>;

/** A document for `segmentMany`. Without an `id`, it is known by its position. */
export type Document<Id> = string | { id?: Id; text: string };

export type DocumentResult<Id> =
  | { id: Id | number; segments: Segment[]; error?: undefined }
  | { id: Id | number; segments?: undefined; error: Error };

/** Input is taken in slices of this size, with a turn of the event loop between them. */
const SLICE_CHARS = 4096;

/** A loaded model. Any number of calls may share one, and they share its batches. */
export class Segmenter implements AsyncDisposable {
  private closing?: Promise<void>;
  private readonly calls = new Set<Promise<unknown>>();
  private readonly running = new Set<AbortController>();

  private constructor(
    private readonly engine: Engine,
    private readonly model: BreakModel,
  ) {}

  static async load(options?: LoadOptions): Promise<Segmenter> {
    const resolved = resolveLoadOptions(options);
    resolved.signal?.throwIfAborted();
    const engine = new Engine(resolved.idleTimeout);
    try {
      return new Segmenter(engine, await loadBreakModel(engine, resolved));
    } catch (error) {
      await engine.stop();
      throw error;
    }
  }

  /** Where the model runs. */
  get device(): Device {
    return this.model.loaded?.device ?? "cpu";
  }

  async segment(text: string, options?: SegmentOptions): Promise<Segment[]> {
    const call = this.collect(checkString("text", text), this.resolve(options));
    this.calls.add(call);
    return call.finally(() => this.calls.delete(call));
  }

  /** Yields each segment as soon as it is final. Leaving the loop stops the work. */
  async *stream(input: string | Many<string>, options?: SegmentOptions): AsyncGenerator<Segment, void> {
    if (typeof input !== "string" && !isIterable(input)) {
      throw invalid("input", "a string, or an iterable or stream of strings", input);
    }
    for await (const segments of this.run(input, this.resolve(options))) yield* segments;
  }

  /** Yields a result for each document, in order, reading only a few ahead. One that fails doesn't stop the rest. */
  async *segmentMany<Id = string>(
    documents: Many<Document<Id>>,
    options?: SegmentOptions,
  ): AsyncGenerator<DocumentResult<Id>, void> {
    if (!isIterable(documents)) throw invalid("documents", "an iterable of documents", documents);
    const resolved = this.resolve(options);
    const { signal, finish } = this.begin(resolved.signal);
    let position = 0;
    let done = 0;

    const segmentOne = async (document: Document<Id>): Promise<DocumentResult<Id>> => {
      const index = position++;
      const { id = index, text } = typeof document === "object" && document ? document : { text: document };
      try {
        const segments = await this.collect(checkString("text", text), {
          ...resolved,
          signal,
          onProgress: undefined,
        });
        resolved.onProgress?.({ phase: "segment", done: (done += text.length), total: undefined });
        return { id, segments };
      } catch (error) {
        signal.throwIfAborted();
        return { id, error: error as Error };
      }
    };
    try {
      yield* untilAborted(readAhead(documents, this.model.documentsAtOnce, segmentOne), signal);
    } finally {
      finish();
    }
  }

  /** Waits for `segment` calls in flight, ends open streams with a CLOSED error, and stops the engine. */
  close(): Promise<void> {
    return (this.closing ??= Promise.allSettled(this.calls).then(() => {
      for (const controller of this.running) controller.abort(closed());
      return this.engine.stop();
    }));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** The pipeline: text, candidates, breaks, fit. */
  private async *run(input: string | Many<string>, options: ResolvedOptions): AsyncGenerator<Segment[]> {
    const { signal, finish } = this.begin(options.signal);
    const total = typeof input === "string" ? input.length : undefined;
    try {
      const candidates = findCandidates(typeof input === "string" ? [input] : input, options);
      const fitter = new Fitter(options);
      for await (const breaks of untilAborted(this.model.findBreaks(candidates, options, signal), signal)) {
        const last = breaks.at(-1)?.unit;
        if (last) options.onProgress?.({ phase: "segment", done: last.start + last.text.length, total });
        yield fitter.push(breaks);
      }
      yield fitter.end();
    } finally {
      finish();
    }
  }

  private async collect(text: string, options: ResolvedOptions): Promise<Segment[]> {
    const pieces: Segment[][] = [];
    for await (const segments of this.run(text, options)) pieces.push(segments);
    return pieces.flat();
  }

  private resolve(options?: SegmentOptions): ResolvedOptions {
    if (this.closing) throw closed();
    const resolved = resolveOptions(options);
    this.model.check?.(resolved);
    return resolved;
  }

  /** A signal that aborts with the caller's, on `close`, and on `finish`, which drops the work that ran ahead. */
  private begin(callers?: AbortSignal): { signal: AbortSignal; finish: () => void } {
    callers?.throwIfAborted();
    const controller = new AbortController();
    const forward = () => controller.abort(callers?.reason);
    setMaxListeners(0, controller.signal);
    callers?.addEventListener("abort", forward);
    this.running.add(controller);
    const finish = () => {
      this.running.delete(controller);
      callers?.removeEventListener("abort", forward);
      controller.abort(FINISHED);
    };
    return { signal: controller.signal, finish };
  }
}

/** Made once, since nobody sees it and a stack trace costs more than a short call. */
const FINISHED = new Error("The call has finished");

function closed(): SeamlineError {
  return new SeamlineError("CLOSED", "This segmenter has been closed. Load another with Segmenter.load.");
}

async function* findCandidates(chunks: Many<string>, { format }: ResolvedOptions): AsyncGenerator<Unit[]> {
  const finder = new CandidateFinder(format);
  let sinceTurn = 0;
  for await (const chunk of chunks) {
    if (typeof chunk !== "string")
      throw invalid("input", "strings (call setEncoding on a stream of bytes)", chunk);
    for (let start = 0; start < chunk.length; start += SLICE_CHARS) {
      const slice = chunk.slice(start, start + SLICE_CHARS);
      yield finder.push(slice);
      if ((sinceTurn += slice.length) >= SLICE_CHARS) sinceTurn = await setImmediate(0);
    }
  }
  yield finder.end();
}
