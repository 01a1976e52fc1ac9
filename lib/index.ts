import { checkString } from "./check";
import { resolveOptions, type SegmentOptions } from "./options";
import type { Segment } from "./segment";
import { Segmenter } from "./segmenter";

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
  resolveOptions(options).signal?.throwIfAborted();
  shared ??= Segmenter.load().catch((error: unknown) => {
    shared = undefined;
    throw error;
  });
  return (await shared).segment(text, options);
}
