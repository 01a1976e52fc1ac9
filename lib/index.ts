import { checkString } from "./check";
import { resolveOptions, type SegmentOptions } from "./options";
import type { Segment } from "./segment";
import { Segmenter } from "./segmenter";
import { preload } from "./text/tokens";

export { align, type AlignOptions } from "./align";
export type { Device } from "./engine/protocol";
export { SeamlineError, type ErrorCode } from "./errors";
export type { LoadOptions } from "./load-options";
export type { Progress } from "./progress";
export { Segmenter, type Document, type DocumentResult } from "./segmenter";
export type { Segment, SegmentOptions };

let shared: Promise<Segmenter> | undefined;

/** Segments a text with the embedded model, which is loaded on first use and needs no closing. */
export async function segment(text: string, options?: SegmentOptions): Promise<Segment[]> {
  checkString("text", text);
  const { signal, tokenizer, maxTokens } = resolveOptions(options);
  signal?.throwIfAborted();
  shared ??= Segmenter.load().catch((error: unknown) => {
    shared = undefined;
    throw error;
  });
  // The vocabulary will probably be needed, and can load while the engine process starts.
  if (text.length > maxTokens) preload(tokenizer);
  return (await shared).segment(text, options);
}
