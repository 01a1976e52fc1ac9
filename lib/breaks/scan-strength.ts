import type { ScanConfig } from "../models/scan-metadata";
import { LEVEL_STRENGTH, type Unit } from "../text/unit";
import { structureStrength } from "./rules";

/** Keeps a strength short of the next level's. */
const MARGIN = 0.01;

/**
 * Puts layout and a scan model's probabilities on one scale. Where the author's headings are near,
 * they alone make the levels, and the model only ranks the places where a cap may cut.
 */
export function scanStrength(
  unit: Unit,
  [paragraph, section, chapter]: Iterable<number>,
  thresholds: ScanConfig["thresholds"],
  nearHeadings: boolean,
): number {
  const structure = structureStrength(unit);
  if (unit.bound || structure >= LEVEL_STRENGTH.section) return structure;

  const above = (probability: number, threshold: number) => (probability - threshold) / (1 - threshold);
  if (!nearHeadings && section >= thresholds.section) {
    return chapter >= thresholds.chapter
      ? between(LEVEL_STRENGTH.chapter, 1, above(chapter, thresholds.chapter))
      : between(LEVEL_STRENGTH.section, LEVEL_STRENGTH.chapter, above(section, thresholds.section));
  }
  if (structure >= LEVEL_STRENGTH.paragraph || (!nearHeadings && paragraph >= thresholds.paragraph)) {
    const least = Math.max(structure, LEVEL_STRENGTH.paragraph);
    return between(least, LEVEL_STRENGTH.section, Math.sqrt(section / thresholds.section));
  }
  return between(structure, LEVEL_STRENGTH.paragraph, paragraph / thresholds.paragraph);
}

/** Rounded, so that the last bits of the arithmetic never decide a cut. */
function between(least: number, nextLevel: number, share: number): number {
  return Math.round(1000 * (least + (nextLevel - MARGIN - least) * Math.min(share, 1))) / 1000;
}
