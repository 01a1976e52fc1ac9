import type { ResolvedOptions } from "../options";
import { segmentCost } from "./costs";
import type { Piece } from "./piece";
import type { Size } from "./ruler";

/** How many places to consider in the length of one cap. It keeps the search linear under a large cap. */
const PLACES_PER_CAP = 32;

/** A piece, with what the search needs to know about it. */
export interface Step {
  piece: Piece;
  /** The cost of a cut before it. */
  cost: number;
  /** Estimated running totals of tokens. */
  tokensBefore: number;
  tokensAfter: number;
  /** What a segment that starts here leaves free for overlap and context. */
  spare: Size;
}

/** The estimated share of the room that a segment from one step through another takes. */
export function loadOf(first: Step, last: Step, { maxChars, maxTokens }: ResolvedOptions): number {
  return Math.max(
    (last.piece.end - first.piece.start) / Math.max(1, maxChars - first.spare.chars),
    (last.tokensAfter - first.tokensBefore) / Math.max(1, maxTokens - first.spare.tokens),
  );
}

/**
 * The cheapest way to group steps into segments whose load is at most `room`, as the index just past each.
 * One step alone is always allowed.
 */
export function cheapestPath(steps: Step[], room: number, options: ResolvedOptions): number[] {
  const places = placesToCut(steps, room, options);
  const totals = [0];
  const previous = [0];
  for (let to = 1; to < places.length; to++) {
    const last = steps[places[to] - 1];
    let best = Infinity;
    for (let from = to - 1; from >= 0; from--) {
      const first = steps[places[from]];
      const load = loadOf(first, last, options);
      if (load > room && from < to - 1) break;
      const isUnderFloor =
        last.piece.end - first.piece.start < options.minChars ||
        last.tokensAfter - first.tokensBefore < options.minTokens;
      const total = totals[from] + segmentCost(load / room, isUnderFloor);
      if (total < best || from === to - 1) [best, previous[to]] = [total, from];
    }
    totals.push(best + (steps.at(places[to])?.cost ?? 0));
  }

  const path: number[] = [];
  for (let to = places.length - 1; to > 0; to = previous[to]) path.push(places[to]);
  return path.reverse();
}

/** Both ends, both sides of every large step, and the cheapest cut in each run of small ones. */
function placesToCut(steps: Step[], room: number, options: ResolvedOptions): number[] {
  const places: number[] = [];
  for (let from = 0, to = 1; from < steps.length; from = to++) {
    let cheapest = from;
    while (to < steps.length && loadOf(steps[from], steps[to], options) < room / PLACES_PER_CAP) {
      if (steps[to].cost < steps[cheapest].cost) cheapest = to;
      to++;
    }
    const followsLargeStep = from === 0 || loadOf(steps[from - 1], steps[from - 1], options) > room / 2;
    if (followsLargeStep && cheapest > from) places.push(from);
    places.push(cheapest);
  }
  return [...places, steps.length];
}
