const TIME = String.raw`(?:\d{1,2}:)?\d\d:\d\d[,.]\d{3}`;
const TIMING = new RegExp(`^${TIME} --> ${TIME}`);
const CUE_HEADER = new RegExp(String.raw`^\ufeff?WEBVTT.*|(?:^\ufeff?\d+\r?\n)?^${TIME} --> ${TIME}.*`, "gm");

/** Whether a line is the timing of an SRT or WebVTT cue. */
export function isCueTiming(line: string): boolean {
  return TIMING.test(line);
}

/** The text without the numbers and timings of captions, which are noise to a model. */
export function withoutCueHeaders(text: string): string {
  return text.includes(" --> ") ? text.replace(CUE_HEADER, "") : text;
}
