import type { ScanConfig } from "../models/scan-metadata";
import type { Break, Unit } from "../text/unit";
import { ruleBreaks } from "./rules";
import { scanStrength } from "./scan-strength";

/** A subheading speaks for this many units before it, and this many characters after it. */
const HEADING_LEAD_UNITS = 40;
const HEADING_REACH_CHARS = 20_000;
/** Scoring needs context on both sides, which costs less for each unit if several go together. */
const LEAST_UNITS_TO_SCORE = 24;

/** Follows a document's headings, to tell where its author has marked the sections. */
export class Subheadings {
  private hasTitle = false;
  private readonly marks = new WeakSet<Unit>();
  private lastStart = -Infinity;

  /** Units must come in order. A lone `# ` is more often a title, or a comment in pasted code, than a section. */
  note(unit: Unit): void {
    const level = unit.headingLevel ?? 0;
    if (level > 1 || (level === 1 && this.hasTitle)) this.marks.add(unit);
    this.hasTitle ||= level === 1 && (unit.start === 0 || unit.attached === true);
  }

  /** Units must be asked about in order too. */
  areNear(units: Unit[], index: number): boolean {
    if (this.marks.has(units[index])) this.lastStart = units[index].start;
    return (
      units[index].start - this.lastStart <= HEADING_REACH_CHARS ||
      units.slice(index, index + HEADING_LEAD_UNITS).some((unit) => this.marks.has(unit))
    );
  }
}

/** A stretch of a document that one scan model reads. Scores its units once enough follows them. */
export class ScanRun {
  private units: Unit[] = [];
  private features = new Float32Array();
  /** The units before this one have been scored, and are kept as context. */
  private scored = 0;
  private readonly reach: number;

  constructor(
    private readonly config: ScanConfig,
    private readonly score: (features: Float32Array) => Promise<Float32Array>,
    private readonly subheadings: Subheadings,
  ) {
    this.reach = config.reaches.reduce((sum, reach) => sum + reach, 0);
  }

  async push(units: Unit[], features: Float32Array): Promise<Break[]> {
    const joined = new Float32Array(this.features.length + features.length);
    joined.set(this.features);
    joined.set(features, this.features.length);
    this.features = joined;
    this.units.push(...units);
    for (const unit of units) this.subheadings.note(unit);

    const ready = this.units.length - Math.max(this.reach, HEADING_LEAD_UNITS);
    return ready - this.scored >= LEAST_UNITS_TO_SCORE ? this.scoreUpTo(ready) : [];
  }

  end(): Promise<Break[]> {
    return this.scoreUpTo(this.units.length);
  }

  private async scoreUpTo(end: number): Promise<Break[]> {
    const { units, features, scored, reach } = this;
    const width = features.length / units.length;
    const probabilities = await this.score(features.slice(0, (end + reach) * width));
    const breaks = ruleBreaks(units.slice(scored, end));
    breaks.forEach((candidate, offset) => {
      const index = scored + offset;
      const near = this.subheadings.areNear(units, index);
      // Nothing comes before a run's first unit, so the model has nothing to say of it.
      if (index === 0) return;
      const own = probabilities.subarray(3 * index, 3 * index + 3);
      candidate.strength = scanStrength(candidate.unit, own, this.config.thresholds, near);
      candidate.logOdds = logit(own[1]) - logit(this.config.thresholds.section);
    });

    const dropped = Math.max(0, end - reach);
    this.units = units.slice(dropped);
    this.features = features.subarray(dropped * width);
    this.scored = end - dropped;
    return breaks;
  }
}

function logit(probability: number): number {
  return Math.log((probability + 1e-6) / (1 - probability + 1e-6));
}
