import { Boundary, type Folded } from "./fold";

// In a vm context, such as a test runner's, each look-up of a global is slow.
const { min } = Math;

/** The cost of one wrong, missing, added or swapped symbol. */
export const TYPO = 4;
const MAX_DROPPED_WORD = 2 * TYPO;
/** Heads are often clipped to a length, so this only breaks ties. */
const ENDS_INSIDE_WORD = 1;

/** For each position from `from` up to `to`, the least cost of reading the head as a copy that starts there. */
export function editCosts(head: Int32Array, text: Folded, from: number, to: number): Int32Array {
  const symbols = text.symbols.subarray(from, to);
  const width = symbols.length;
  const { wordEnds, dropCosts } = droppableWords(text.boundaries.subarray(from, to));

  // Rows run from the head's end to its start, so that the last row is indexed by where the copy starts.
  let row = new Int32Array(width + 1);
  let next = new Int32Array(width + 1);
  let afterNext = new Int32Array(width + 1);
  for (let j = 0; j <= width; j++)
    if (text.boundaries[from + j] === Boundary.Inside) row[j] = ENDS_INSIDE_WORD;

  for (let i = head.length - 1; i >= 0; i--) {
    [row, next, afterNext] = [afterNext, row, next];
    const symbol = head[i];
    const following = i + 1 < head.length ? head[i + 1] : 0;
    let cost = (row[width] = next[width] + TYPO);
    for (let j = width - 1; j >= 0; j--) {
      cost = min(
        cost + TYPO,
        next[j] + TYPO,
        next[j + 1] + (symbols[j] === symbol ? 0 : TYPO),
        row[wordEnds[j]] + dropCosts[j],
      );
      if (symbols[j] === following && j + 1 < width && symbols[j + 1] === symbol) {
        cost = min(cost, afterNext[j + 2] + TYPO);
      }
      row[j] = cost;
    }
  }
  return row;
}

/** From a boundary, the rest of the word may be left out at one price; from inside it, one symbol. */
function droppableWords(boundaries: Uint8Array) {
  const wordEnds = new Int32Array(boundaries.length);
  const dropCosts = new Int32Array(boundaries.length);
  for (let j = boundaries.length - 1, wordEnd = boundaries.length; j >= 0; j--) {
    wordEnds[j] = boundaries[j] === Boundary.Inside ? j + 1 : wordEnd;
    dropCosts[j] = min(MAX_DROPPED_WORD, TYPO + ((wordEnds[j] - j) >> 1));
    if (boundaries[j] === Boundary.Word) wordEnd = j;
  }
  return { wordEnds, dropCosts };
}
