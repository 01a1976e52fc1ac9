/** A text with its right answer. Cuts are offsets, and the start of the text is not one. */
export interface Gold {
  text: string;
  cuts: number[];
  /** Where given, a cut counts at the nearest of these. */
  sentenceStarts?: number[];
}

export interface Scored {
  gold: Gold;
  cuts: number[];
}

function snap({ gold: { sentenceStarts }, cuts }: Scored): number[] {
  if (!sentenceStarts) return cuts;
  const nearest = (cut: number) =>
    sentenceStarts.reduce((best, start) => (Math.abs(start - cut) < Math.abs(best - cut) ? start : best));
  return [...new Set(cuts.map(nearest))].filter((cut) => cut > 0);
}

/** Boundary F1 in percent, pooled over documents. With `isNear`, each right cut can be matched once. */
export function boundaryF1(
  documents: Scored[],
  isNear = (_text: string, cut: number, right: number) => cut === right,
): number {
  let hits = 0;
  let total = 0;
  for (const document of documents) {
    const cuts = snap(document);
    const unmatched = new Set(document.gold.cuts);
    total += cuts.length + unmatched.size;
    for (const cut of cuts) {
      const right = [...unmatched].find((right) => isNear(document.gold.text, cut, right));
      if (right !== undefined && unmatched.delete(right)) hits++;
    }
  }
  return (200 * hits) / total;
}

/** Pk in percent over sentences, with each document's window half its mean segment, weighted by windows. */
export function pk(documents: Scored[]): number {
  let errors = 0;
  let windows = 0;
  for (const document of documents) {
    const { cuts, sentenceStarts = [] } = document.gold;
    const segmentOf = (offsets: number[]) =>
      sentenceStarts.map((start) => offsets.filter((cut) => cut <= start).length);
    const [right, found] = [segmentOf(cuts), segmentOf(snap(document))];
    const k = Math.max(2, roundHalfToEven(sentenceStarts.length / (cuts.length + 1) / 2));
    for (let i = 0; i + k < sentenceStarts.length; i++, windows++) {
      if ((right[i] === right[i + k]) !== (found[i] === found[i + k])) errors++;
    }
  }
  return (100 * errors) / windows;
}

function roundHalfToEven(value: number): number {
  return value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}

/** The share of two runs' cuts that the other run also has, in percent. */
export function agreement(first: number[][], second: number[][]): number {
  return boundaryF1(first.map((cuts, index) => ({ gold: { text: "", cuts }, cuts: second[index] })));
}
