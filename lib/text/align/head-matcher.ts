import type { Placement } from "./best-path";
import { editCosts, TYPO } from "./edit-costs";
import { fold, type Folded } from "./fold";
import type { Landing, Landings } from "./landings";
import { DRIFT, SiteFinder } from "./site-finder";

/** Symbols of a head that are compared. More would add work and no certainty. */
const MAX_HEAD_SYMBOLS = 96;
/** A head may have one typo in five symbols, after the first few. */
const TOLERANCE = { free: 2, perSymbol: TYPO / 5 };
/** Among equal matches, one with the head's own case and punctuation wins. */
const REWORDED_COST = 1;

interface Match extends Landing {
  /** Where the copied symbols start. */
  start: number;
  exact: boolean;
}

/** Finds the places where one head could belong, whatever the other heads do. */
export class HeadMatcher {
  private readonly sites: SiteFinder;

  constructor(
    private readonly text: string,
    private readonly folded: Folded,
    private readonly landings: Landings,
    headCount: number,
  ) {
    this.sites = new SiteFinder(folded.symbols, headCount);
  }

  placements(head: string, origins: readonly number[]): Placement[] {
    const symbols = fold(head).symbols.subarray(0, MAX_HEAD_SYMBOLS);
    const { length } = symbols;
    if (length === 0) return [];

    const matches = this.sites.find(symbols, origins).flatMap((site) => this.matchesNear(site, symbols));
    const verbatim = head.replace(/^[^\p{L}\p{N}]+/u, "").trimEnd();
    return withoutEchoes(matches, length).map(({ start, position, cost }) => {
      const reworded = this.text.startsWith(verbatim, this.folded.offsets[start]) ? 0 : REWORDED_COST;
      return { position, gain: Math.round((1000 * length) / (length + TYPO + cost + reworded)) };
    });
  }

  private matchesNear(site: number, head: Int32Array): Match[] {
    const from = Math.max(0, site - DRIFT);
    const end = Math.min(this.folded.symbols.length, site + DRIFT);
    const costs = editCosts(head, this.folded, from, end + head.length + DRIFT / 2);
    const allowed = Math.max(0, (head.length - TOLERANCE.free) * TOLERANCE.perSymbol);

    const matches: Match[] = [];
    for (let start = from; start < end; start++) {
      const edits = costs[start - from];
      const landing = edits <= allowed && this.landings.at(start);
      if (!landing) continue;
      const cost = edits + landing.cost;
      const exact = edits < TYPO;
      if (exact || cost <= allowed) matches.push({ start, exact, position: landing.position, cost });
    }
    return matches;
  }
}

/** A good match also fits, less well, a word to either side. Those are not further occurrences. */
function withoutEchoes(matches: Match[], headLength: number): Match[] {
  const kept: Match[] = [];
  for (const match of matches.sort((a, b) => a.cost - b.cost)) {
    const echoes = (better: Match) =>
      better.position === match.position ||
      (better.cost < match.cost &&
        !(better.exact && match.exact) &&
        Math.abs(better.start - match.start) < headLength);
    if (!kept.some(echoes)) kept.push(match);
  }
  return kept;
}
