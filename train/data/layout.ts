import { findUnits } from "../../lib/text/candidates";
import type { Level, Unit } from "../../lib/text/unit";
import type { Section } from "./document";

/** The forms in which a document reaches a chunker. None has Markdown's headings, which need no model. */
export const LAYOUTS = {
  /** No line breaks and no titles. */
  flat: { separator: " ", titles: false },
  /** No line breaks, so each title runs into its first sentence. */
  runOn: { separator: " ", titles: true },
  paragraphs: { separator: "\n\n", titles: false },
  lines: { separator: "\n", titles: false },
  /** A page's text, with titles as plain paragraphs or lines. */
  page: { separator: "\n\n", titles: true },
  pageLines: { separator: "\n", titles: true },
  /** Lower case, without punctuation. */
  transcript: { separator: " ", titles: false },
} as const;

export type Layout = keyof typeof LAYOUTS;

export interface Boundary {
  offset: number;
  level: Level;
  section: Section;
}

export interface LaidOut {
  text: string;
  /** The start of every block, the first included. */
  boundaries: Boundary[];
}

export function layOut(sections: Section[], layout: Layout): LaidOut {
  const { separator, titles } = LAYOUTS[layout];
  const boundaries: Boundary[] = [];
  let text = "";
  let lastCharacter = "";
  for (const section of sections) {
    const blocks = titles && section.title ? [section.title, ...section.blocks] : section.blocks;
    let level: Level = section.isChapter ? "chapter" : "section";
    for (const written of blocks) {
      const block = reshape(written, layout);
      if (!block) continue;
      // In a script without spaces, a space would give the boundary away.
      if (text && (separator !== " " || !UNSPACED.test(lastCharacter))) text += separator;
      boundaries.push({ offset: text.length, level, section });
      text += block;
      lastCharacter = block.slice(-1);
      level = "paragraph";
    }
  }
  return { text, boundaries };
}

const UNSPACED = /[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]/;

function reshape(block: string, layout: Layout): string {
  if (LAYOUTS[layout].separator !== " ") return block;
  const words =
    layout === "transcript"
      ? block
          .toLowerCase()
          .replace(/['’]/g, "")
          .replace(/[\p{P}\p{S}]/gu, " ")
      : block;
  return words.replace(/\s+/g, " ").trim();
}

/** A boundary with no candidate this close can't be learnt. */
const FARTHEST_CHARS = 60;

/** The product's own candidates, and the boundary that each stands for. */
export function labelUnits({ text, boundaries }: LaidOut): { units: Unit[]; truth: Map<Unit, Boundary> } {
  const units = findUnits(text, "markdown");
  const truth = new Map<Unit, Boundary>();
  let index = 0;
  for (const boundary of units.length > 0 ? boundaries : []) {
    const distance = (i: number) => Math.abs(units[i].start - boundary.offset);
    while (index + 1 < units.length && distance(index + 1) <= distance(index)) index++;
    const unit = units[index];
    // Only where candidates fall between arbitrary words does a near miss count.
    const tolerance = unit.gap === "word" ? FARTHEST_CHARS : 3;
    if (distance(index) <= tolerance && (truth.get(unit)?.level ?? "paragraph") === "paragraph") {
      truth.set(unit, boundary);
    }
  }
  return { units, truth };
}
