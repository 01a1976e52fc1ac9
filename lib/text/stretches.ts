import { isCharacterStart, isGraphemeStart, isSpaceAt, isUnspacedAt, isWordStart } from "./characters";
import { hashText } from "./hash";

export const MAX_UNIT_LENGTH = 1000;

const HASH_REACH = 6;
const SHORTEST_TAIL = 15;

type Test = (text: string, index: number) => boolean;

const isInUnspacedScript: Test = (text, index) =>
  isUnspacedAt(text, index - 1) && isUnspacedAt(text, index) && /\p{L}/u.test(text.charAt(index));
const isAfterPunctuation: Test = (text, index) =>
  ",;)]}>/".includes(text.charAt(index - 1)) && !isSpaceAt(text, index);
const isVisible: Test = (text, index) => !isSpaceAt(text, index);

/** In order of preference: the range of lengths to look in, and the kind of place to look for. */
const PLACES: readonly (readonly [number, number, Test])[] = [
  [15, 36, isInUnspacedScript],
  [40, 90, isWordStart],
  [90, 400, isWordStart],
  [200, 400, isAfterPunctuation],
];

/**
 * How long to make the first unit of a stretch that has no sentence end.
 * The place with the lowest hash wins, so that two texts soon agree again after an edit.
 */
export function firstUnitLength(stretch: string): number {
  for (const [from, to, test] of PLACES) {
    if (stretch.length <= to) return stretch.length;
    const place = lowestHash(stretch, from, Math.min(to, stretch.length - SHORTEST_TAIL), test);
    if (place > 0) return place;
  }
  if (stretch.length <= MAX_UNIT_LENGTH) return stretch.length;
  return (
    lowestHash(stretch, 400, MAX_UNIT_LENGTH, isWordStart) ||
    lowestHash(stretch, 400, MAX_UNIT_LENGTH, isVisible) ||
    lowestHash(stretch, 400, MAX_UNIT_LENGTH, () => true) ||
    MAX_UNIT_LENGTH - (isCharacterStart(stretch, MAX_UNIT_LENGTH) ? 0 : 1)
  );
}

function lowestHash(text: string, from: number, to: number, test: Test): number {
  let best = 0;
  let lowest = Infinity;
  for (let index = to; index > from; index--) {
    if (!test(text, index)) continue;
    const hash = hashText(text, index - HASH_REACH, Math.min(text.length, index + HASH_REACH));
    if (hash < lowest && isGraphemeStart(text, index)) [best, lowest] = [index, hash];
  }
  return best;
}
