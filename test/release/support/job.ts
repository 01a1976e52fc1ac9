import { readFileSync } from "node:fs";
import { packagePath } from "../../../lib/paths";
import type { Segment } from "../../../lib/segment";
import { parseSegments } from "../../support/cli";
import { expectPromises } from "../../support/promises";

export const POST_FILE = packagePath("examples", "post.md");
export const POST = readFileSync(POST_FILE, "utf8");
const OPTIONS = { maxTokens: 256 };

/** Source text that splits the example with the `Segmenter` in scope, and prints a segment a line. */
export function jobSource(model = "scan"): string {
  return `Segmenter.load({ model: "${model}", threads: 1 })
    .then((segmenter) => segmenter.segment(${JSON.stringify(POST)}, ${JSON.stringify(OPTIONS)}))
    .then((segments) => segments.forEach((segment) => console.log(JSON.stringify(segment))));`;
}

/** The same job, for the command line. */
export const JOB_ARGUMENTS = [
  "split",
  POST_FILE,
  "--json",
  "--threads",
  "1",
  "--max-tokens",
  `${OPTIONS.maxTokens}`,
];

export function expectJobDone(stdout: string): Segment[] {
  const segments = parseSegments(stdout);
  expectPromises(POST, segments, OPTIONS);
  return segments;
}

/** The first `chars` characters of the example with no structure left, so that the model alone decides. */
export function flatPost(chars: number): string {
  return POST.replace(/[#\s]+/g, " ").slice(0, chars);
}

/** A cap this small makes nearly every sentence a segment, whose strength is the model's score for it. */
export const STRENGTH_FLAGS = ["--json", "--threads", "1", "--max-chars", "200", "--min-chars", "0"];

/** Arithmetic that differs in rounding alone may flip a near-tie, but moves no strength far. */
export function expectNearlySame(actual: Segment[], expected: Segment[]): void {
  const strengths = new Map(actual.map(({ start, strength }) => [start, strength]));
  const shared = expected.filter(({ start }) => strengths.has(start));
  expect((2 * shared.length) / (actual.length + expected.length)).toBeGreaterThanOrEqual(0.8);
  const gaps = shared.map(({ start, strength }) => Math.abs(strength - strengths.get(start)!));
  expect(gaps.reduce((sum, gap) => sum + gap) / gaps.length).toBeLessThan(0.03);
  // Structure alone would give the same few strengths on any device.
  expect(new Set(strengths.values()).size).toBeGreaterThan(3);
}
