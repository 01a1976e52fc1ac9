import { ruleBreaks } from "../../lib/breaks/rules";
import { Fitter } from "../../lib/fit/fitter";
import { resolveOptions, type SegmentOptions } from "../../lib/options";
import type { Segment } from "../../lib/segment";
import { findUnits } from "../../lib/text/candidates";
import { hashText } from "../../lib/text/hash";
import type { Break, Unit } from "../../lib/text/unit";

export type Scorer = (units: Unit[]) => Break[];

/** A model with no sense at all: any unit, bound or not, may get any strength. */
export const randomBreaks: Scorer = (units) =>
  units.map((unit) => ({ unit, strength: (hashText(unit.text) / 2 ** 32) ** 3 }));

/** The pure pipeline, with breaks pushed `batch` at a time. */
export function fit(
  text: string,
  options?: SegmentOptions,
  score: Scorer = ruleBreaks,
  batch = Infinity,
): Segment[] {
  const resolved = resolveOptions(options);
  const breaks = score(findUnits(text, resolved.format));
  const fitter = new Fitter(resolved);
  const batches: Segment[][] = [];
  for (let i = 0; i < breaks.length; i += batch) batches.push(fitter.push(breaks.slice(i, i + batch)));
  return [...batches, fitter.end()].flat();
}

export const textsOf = (parts: { text: string }[]) => parts.map(({ text }) => text);
