import type { Break, Gap, Unit } from "../text/unit";

const GAP_STRENGTH: Record<Gap, number> = { block: 0.3, line: 0.15, sentence: 0.08, word: 0 };
/** A rule is a section break, but a weaker one than any heading. */
const RULE_STRENGTH = 0.5;
const STRENGTH_PER_HEADING_LEVEL = 0.04;

/** How strong a break the layout alone shows, on the scale of `LEVEL_STRENGTH`. */
export function structureStrength(unit: Unit): number {
  if (unit.headingLevel) return (unit.topLevel ? 1 : 0.76) - STRENGTH_PER_HEADING_LEVEL * unit.headingLevel;
  if (unit.attached) return 0;
  if (unit.bound) return unit.gap === "block" ? 0.2 : GAP_STRENGTH[unit.gap];
  return unit.afterRule ? RULE_STRENGTH : GAP_STRENGTH[unit.gap];
}

/** The `rules` model. */
export function ruleBreaks(units: Unit[]): Break[] {
  return units.map((unit) => ({ unit, strength: structureStrength(unit) }));
}
