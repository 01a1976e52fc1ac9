/** What separates a unit from the text before it. */
export type Gap =
  /** Only a word boundary, in a long stretch that has no sentence end. */
  | "word"
  /** A sentence end. A hard wrap that happens to fall there doesn't count as a line. */
  | "sentence"
  /** A deliberate single line break: an item, a row, a line of code or of a menu. */
  | "line"
  /** A blank line, or the start of a Markdown block or of the input. */
  | "block";

/**
 * A candidate cut, with the text that runs from it to the next candidate.
 * Units tile the input, and white space goes with the unit before it.
 */
export interface Unit {
  start: number;
  text: string;
  gap: Gap;
  /** 1 to 6 if a Markdown heading starts here. */
  headingLevel?: number;
  /** The headings in force, outermost first; a heading is in its own path. */
  headings: readonly string[];
  /** True where a cut would split a code block, table, list or formula, or part a heading from what follows. */
  bound: boolean;
  /**
   * How many nested blocks a cut here would split; lists, items, tables, rows, code and its lines all count.
   * So a block is a unit together with the units after it that are at least some given depth.
   */
  depth: number;
  /** The depth of a cut inside this unit. */
  innerDepth: number;
  /** True right after a heading or front matter, which stay with what follows them. */
  attached?: boolean;
  /** True for a heading that has none above it but the document's title. */
  topLevel?: boolean;
  /** True right after a thematic break. */
  afterRule?: boolean;
  /** In a table's body: its header and delimiter rows. */
  tableHeader?: string;
}

/** A unit, with what a model made of the break before it. */
export interface Break {
  unit: Unit;
  /** 0 to 1, on the scale of `LEVEL_STRENGTH`. */
  strength: number;
  /** From a scan model: its log odds of a section break, above those at its threshold. */
  logOdds?: number;
  head?: string;
  topic?: string;
  summary?: string;
}

/** At each level, a break of at least this strength cuts without a cap forcing it. */
export const LEVEL_STRENGTH = { paragraph: 0.25, section: 0.5, chapter: 0.75 } as const;

export type Level = keyof typeof LEVEL_STRENGTH;

/** All that a unit says about the place where it starts. */
export type Opening = Omit<Unit, "start" | "text" | "bound">;

/** Every unit is made here, with the same fields in the same order, which keeps the code that reads them fast. */
export function makeUnit(start: number, text: string, opening: Opening): Unit {
  const { gap, headingLevel, headings, depth, innerDepth, attached, topLevel, afterRule, tableHeader } =
    opening;
  const bound = depth > 0 || attached === true;
  return {
    start,
    text,
    gap,
    headingLevel,
    headings,
    bound,
    depth,
    innerDepth,
    attached,
    topLevel,
    afterRule,
    tableHeader,
  };
}

/** Parts a unit at an offset into the input that lies inside it. The second half follows a word gap. */
export function splitUnit(unit: Unit, offset: number): [Unit, Unit] {
  return [makeUnit(unit.start, unit.text.slice(0, offset - unit.start), unit), tailOf(unit, offset)];
}

export function tailOf({ start, text, headings, innerDepth, tableHeader }: Unit, offset: number): Unit {
  const opening = { gap: "word", headings, depth: innerDepth, innerDepth, tableHeader } as const;
  return makeUnit(offset, text.slice(offset - start), opening);
}
