// What the shortest path minimises. One cut between paragraphs costs about 0.8, and one between sentences 1.4.
import { hashText } from "../text/hash";
import { LEVEL_STRENGTH } from "../text/unit";
import type { Piece } from "./piece";
import type { TextWindow } from "./text-window";

const PER_CUT = 0.25;
const PER_DEPTH = 0.3;
const AFTER_COLON = 0.8;
const AT_BLANK_LINE_IN_BLOCK = -0.3;
const AFTER_CLAUSE = 3;
const AT_WRAP = 3.5;
const BETWEEN_WORDS = 4;
const INSIDE_WORD = 8;
const AFTER_HEADING = 20;

const UNDER_FLOOR = 2;
const TINY_LOAD = 0.3;
const TINY = 1.5;
const UNEVEN = 0.2;

const NEARBY = 24;

/** The cost of cutting before a piece. A hash of the text nearby breaks ties, so that they don't depend on position. */
export function cutCost({ start, opening, midWord }: Piece, window: TextWindow): number {
  const { unit, strength } = opening;
  const before = window.slice(start - NEARBY, start);
  const visible = before.trimEnd();
  const space = before.slice(visible.length);

  // Below the level, a strength is a model's probability; its logarithm adds up along a path.
  let cost = PER_CUT - 0.5 * Math.log(strength + 0.02) + PER_DEPTH * unit.depth;
  if (unit.attached) cost += AFTER_HEADING;
  if (midWord) cost += INSIDE_WORD;
  else if (unit.gap === "word") {
    const place = /[,;:、，；：]$/.test(visible)
      ? AFTER_CLAUSE
      : /[\r\n]/.test(space)
        ? AT_WRAP
        : BETWEEN_WORDS;
    cost += place * Math.max(0, 1 - strength / LEVEL_STRENGTH.section);
  } else if (/[:：]$/.test(visible)) cost += AFTER_COLON;
  else if (unit.depth > 0 && /\n\s*\n|\r\r/.test(space)) cost += AT_BLANK_LINE_IN_BLOCK;
  return cost + (hashText(before) ^ hashText(unit.text, 0, Math.min(unit.text.length, NEARBY))) / 2 ** 42;
}

/** The cost of a segment that takes this share of the cap. */
export function segmentCost(load: number, isUnderFloor: boolean): number {
  const shortfall = Math.max(0, 1 - load / TINY_LOAD);
  return TINY * shortfall ** 2 + UNEVEN * load ** 2 + (isUnderFloor ? UNDER_FLOOR : 0);
}
