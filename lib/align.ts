import { applyHeads, refuseChapters } from "./breaks/located-heads";
import { checkString, invalid } from "./check";
import { Fitter } from "./fit/fitter";
import { resolveOptions, type SegmentOptions } from "./options";
import type { Segment } from "./segment";
import { findUnits } from "./text/candidates";
import { LEVEL_STRENGTH, type Break } from "./text/unit";

export type AlignOptions = Omit<SegmentOptions, "decoding" | "level"> & { level?: "paragraph" | "section" };

/** Midway up the range of a section break. */
const HEAD_STRENGTH = (LEVEL_STRENGTH.section + LEVEL_STRENGTH.chapter) / 2;
const BELOW_SECTION = LEVEL_STRENGTH.section - 0.01;

/**
 * Cuts `text` where each head starts. A head is the first words of a segment, as a language model might
 * copy them: the order must be right, but the copy needn't be exact. One that matches nothing makes no cut.
 */
export function align(text: string, heads: readonly string[], options?: AlignOptions): Segment[] {
  checkString("text", text);
  if (!Array.isArray(heads)) throw invalid("heads", "an array of strings", heads);
  const written = Array.from(heads, (head, index) => ({
    head: checkString(`heads[${index}]`, head),
    strength: HEAD_STRENGTH,
  }));
  const resolved = resolveOptions(options, { minChars: 0 });
  refuseChapters(resolved.level);
  resolved.signal?.throwIfAborted();

  const fitter = new Fitter(resolved);
  const breaks = applyHeads(findUnits(text, resolved.format), written).map(onlyHeadsCut);
  const segments = fitter.push(breaks).concat(fitter.end());
  resolved.onProgress?.({ phase: "segment", done: text.length, total: text.length });
  return segments;
}

/** The caller chose the sections, so a heading without a head is only the best place for a cap to cut. */
function onlyHeadsCut(candidate: Break): Break {
  const isSection = candidate.head === undefined && candidate.strength > BELOW_SECTION;
  return isSection ? { ...candidate, strength: BELOW_SECTION } : candidate;
}
