import { setMaxListeners } from "node:events";
import type { LoadOptions } from "../load-options";
import { resolveOptions, type SegmentOptions } from "../options";
import { readAhead } from "../iterate";
import type { Segment } from "../segment";
import { Segmenter } from "../segmenter";
import { decode } from "./decode";
import { asJsonLine, asReadable } from "./format-segment";
import { findInputs, STANDARD_INPUT, type Input } from "./inputs";
import { OutputError, print } from "./output";
import { withProgressBar } from "./progress-bar";
import type { Run } from "./run";

/** Later files run while the first is printed, so that their windows fill the engine's batches. */
const FILES_AHEAD = 7;
const SEGMENTS_AHEAD = 64;

export type SplitFlags = SegmentOptions & LoadOptions & { json?: boolean; encoding?: string };

export async function split(paths: string[], flags: SplitFlags, { signal, fail }: Run): Promise<void> {
  const { json, encoding, model, device, threads, cacheDir, offline, ...options } = flags;
  // A wrong flag should not cost a download.
  resolveOptions(options);
  const segmenter = await withProgressBar((onProgress) =>
    Segmenter.load({ model, device, threads, cacheDir, offline, onProgress, signal }),
  );

  const reading = new AbortController();
  setMaxListeners(0, reading.signal);
  signal.addEventListener("abort", () => reading.abort());

  async function* segmentsOf(input: Input): AsyncGenerator<Segment> {
    const text = decode(input.open(reading.signal), encoding);
    yield* segmenter.stream(text, { ...options, signal: reading.signal });
  }
  const start = (input: Input) => ({ file: input.file, segments: started(segmentsOf(input)) });

  try {
    signal.throwIfAborted();
    // An option that this model refuses is one error, not one for each file.
    await segmenter.segment("", options);
    const format = json ? asJsonLine : asReadable;
    for await (const { file, segments } of readAhead(findInputs(paths), FILES_AHEAD, start)) {
      try {
        for await (const segment of segments) await print(format(file, segment));
      } catch (error) {
        if (signal.aborted || error instanceof OutputError) throw error;
        fail(error, file === STANDARD_INPUT ? "standard input" : file);
      }
    }
  } finally {
    reading.abort();
    await segmenter.close();
  }
}

/** A generator waits to be asked; this sets it to work at once. */
function started(source: AsyncIterable<Segment>): AsyncIterable<Segment> {
  const segments = readAhead(source, SEGMENTS_AHEAD, (segment) => segment);
  const first = segments.next();
  // The reader meets a failure in its turn, or has left.
  first.catch(() => {});
  return (async function* () {
    const { done, value } = await first;
    if (done) return;
    yield value;
    yield* segments;
  })();
}
