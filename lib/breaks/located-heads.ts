import { invalid } from "../check";
import { locateHeads } from "../text/align/locate-heads";
import { firstIndex } from "../text/sorted";
import { splitUnit, type Break, type Level, type Unit } from "../text/unit";
import { ruleBreaks } from "./rules";

/** What a model, or a caller, wrote for the start of a segment. */
export type WrittenHead = Omit<Break, "unit"> & { head: string };

/**
 * The breaks that `heads` describe in a run of units. A unit is split where a head starts inside it,
 * and every unit without a head has its structure's strength. A head that isn't found changes nothing.
 */
export function applyHeads(units: readonly Unit[], heads: readonly WrittenHead[]): Break[] {
  const offsets = locateInUnits(units, heads);
  const breaks = ruleBreaks(
    splitAt(
      units,
      offsets.filter((offset) => offset !== undefined),
    ),
  );

  offsets.forEach((offset, index) => {
    if (offset === undefined) return;
    let at = firstIndex(breaks.length, (i) => breaks[i].unit.start >= offset);
    // A heading stays with what follows it, so the cut goes above it.
    while (at > 0 && breaks[at].unit.attached) at--;
    const { unit, strength, head } = breaks[at];
    if (head !== undefined) return;
    breaks[at] = { ...heads[index], unit, strength: Math.max(strength, heads[index].strength) };
  });
  return breaks;
}

export function refuseChapters(level: Level): void {
  if (level !== "chapter") return;
  throw invalid("level", "'paragraph' or 'section' (a head is a section break)", level, RangeError);
}

function locateInUnits(units: readonly Unit[], heads: readonly WrittenHead[]): (number | undefined)[] {
  const base = units[0]?.start ?? 0;
  const sentenceStarts = units.filter((unit) => unit.gap !== "word").map((unit) => unit.start - base);
  const text = units.map((unit) => unit.text).join("");
  const offsets = locateHeads(
    text,
    heads.map(({ head }) => head),
    sentenceStarts,
  );
  return offsets.map((offset) => (offset === undefined ? undefined : base + offset));
}

function splitAt(units: readonly Unit[], offsets: readonly number[]): Unit[] {
  const parts: Unit[] = [];
  let next = 0;
  for (let unit of units) {
    for (; next < offsets.length && offsets[next] < unit.start + unit.text.length; next++) {
      if (offsets[next] === unit.start) continue;
      const [before, rest] = splitUnit(unit, offsets[next]);
      parts.push(before);
      unit = rest;
    }
    parts.push(unit);
  }
  return parts;
}
