import { isCharacterStart, isGraphemeStart } from "../text/characters";
import { tailOf, type Break } from "../text/unit";
import type { Core } from "./piece";
import type { Ruler } from "./ruler";

/** Parts of a word are well under the cap, so that they can be packed evenly. */
const PARTS_PER_CAP = 4;

/** The words of a core; in unspaced scripts, its clauses. */
export function wordsOf(core: Core, ruler: Ruler): Core[] {
  const text = ruler.text.slice(core.start, core.end);
  const gaps: [number, number][] = [];
  for (const { index, 0: space } of text.matchAll(/\s+|(?<=[、，；：])(?=\p{L})/gu)) {
    // The last space stays with an accent that follows it.
    const next = index + space.length - (isGraphemeStart(text, index + space.length) ? 0 : 1);
    if (index === 0 || next < index || next === text.length) continue;
    if (isGraphemeStart(text, index) && isGraphemeStart(text, next)) gaps.push([index, next]);
  }
  return divide(core, gaps, false);
}

/** Cuts a word that is over the cap between graphemes, or a grapheme between characters. */
export function partsOf(core: Core, ruler: Ruler): Core[] {
  const text = ruler.text.slice(core.start, core.end);
  const step = Math.max(1, Math.floor(text.length / (PARTS_PER_CAP * ruler.load(ruler.sizeOf(text)))));
  for (const [isStart, stride] of [
    [isGraphemeStart, step],
    [isGraphemeStart, 1],
    [isCharacterStart, 1],
  ] as const) {
    const gaps: [number, number][] = [];
    for (let index = stride; index < text.length;) {
      if (isStart(text, index)) gaps.push([index, index]);
      index += gaps.at(-1)?.[0] === index ? stride : 1;
    }
    if (gaps.length > 0) return divide(core, gaps, true);
  }
  throw ruler.capTooSmall(core.start, core.end);
}

/** The break at a place inside a unit, which no model has scored. It is still under the same topic. */
export function breakWithin({ unit, topic, summary }: Break, offset: number): Break {
  return { unit: tailOf(unit, offset), strength: 0, topic, summary };
}

function divide(core: Core, gaps: [number, number][], midWord: boolean): Core[] {
  const endOf = (i: number) => (i < gaps.length ? core.start + gaps[i][0] : core.end);
  const rest = gaps.map(([, next], i): Core => {
    const start = core.start + next;
    return { start, end: endOf(i + 1), opening: breakWithin(core.opening, start), solid: false, midWord };
  });
  return [{ ...core, end: endOf(0) }, ...rest];
}
