import { BestPath } from "./best-path";
import { fold } from "./fold";
import { HeadMatcher } from "./head-matcher";
import { Landings } from "./landings";

/** A head that is common in the text is sought after the ends of this many of the best paths so far. */
const PATHS_FOLLOWED = 3;

/**
 * The UTF-16 offset at which each head starts, or undefined for one that the text doesn't have in that order.
 * The offsets rise. Each is one of `sentenceStarts` (which must rise too) or the start of a word.
 */
export function locateHeads(
  text: string,
  heads: readonly string[],
  sentenceStarts: readonly number[],
): (number | undefined)[] {
  const folded = fold(text);
  const landings = new Landings(text, folded, sentenceStarts);
  const matcher = new HeadMatcher(text, folded, landings, heads.length);

  const path = new BestPath();
  heads.forEach((head, index) => path.add(index, matcher.placements(head, path.origins(PATHS_FOLLOWED))));

  const positions = path.positions();
  let last = -1;
  return heads.map((head, index) => {
    const position = positions.get(index);
    const offset = position === undefined ? last : landings.offsetOf(position, head);
    // Two landings inside one grapheme are one cut.
    return offset > last ? (last = offset) : undefined;
  });
}
