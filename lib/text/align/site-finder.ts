import { GramIndex } from "./gram-index";
import { firstAtLeast } from "../sorted";

/** How far, in symbols, dropped words may shift a part of a head from where its start says that it is. */
export const DRIFT = 24;
const SITES_PER_ORIGIN = 3;
const MIN_HITS_PER_GRAM = 16;
/** A place that shares fewer grams with a head than this rate is not worth comparing. */
const SYMBOLS_PER_VOTE = 8;

interface Site {
  position: number;
  votes: number;
}

/** Names a few places worth comparing with a head. All heads together cost time linear in the input. */
export class SiteFinder {
  private readonly indexes = new Map<number, GramIndex>();
  private readonly hitsPerGram: number;

  constructor(
    private readonly symbols: Int32Array,
    headCount: number,
  ) {
    this.hitsPerGram = Math.max(MIN_HITS_PER_GRAM, Math.ceil(symbols.length / headCount / 64));
  }

  /**
   * Symbol positions within `DRIFT` of where the head may start.
   * `origins` rise, and are the places after which it is expected: a phrase that is too common to
   * follow everywhere is followed from each of them.
   */
  find(head: Int32Array, origins: readonly number[]): number[] {
    const fewestVotes = Math.floor(head.length / SYMBOLS_PER_VOTE);
    const sites = cluster(this.impliedStarts(head, origins)).filter(({ votes }) => votes >= fewestVotes);
    const positions = origins.flatMap((origin) => promising(sites, origin)).map((site) => site.position);
    return [...new Set(positions)];
  }

  /** One vote for each gram that the head shares with the text: where the head would then start. */
  private impliedStarts(head: Int32Array, origins: readonly number[]): Int32Array {
    const index = this.indexFor(head.length);
    const starts: number[] = [];
    for (let at = 0; at + index.size <= head.length; at++) {
      const hits = index.find(head, at);
      const limit = hits.length <= this.hitsPerGram * origins.length ? hits.length : this.hitsPerGram;
      let next = 0;
      for (const origin of origins) {
        const from = firstAtLeast(hits, origin);
        const end = Math.min(hits.length, from + limit);
        for (next = Math.max(next, from); next < end; next++) starts.push(hits[next] - at);
      }
    }
    return Int32Array.from(starts).sort();
  }

  /** Short heads need short grams, so that one survives a typo. */
  private indexFor(headLength: number): GramIndex {
    const size = headLength >= 16 ? 5 : Math.min(headLength, 3);
    let index = this.indexes.get(size);
    if (!index) this.indexes.set(size, (index = new GramIndex(this.symbols, size)));
    return index;
  }
}

function cluster(starts: Int32Array): Site[] {
  const sites: Site[] = [];
  for (let from = 0, to = 0; from < starts.length; from = to) {
    while (to < starts.length && starts[to] - starts[from] < DRIFT) to++;
    sites.push({ position: starts[(from + to) >>> 1], votes: to - from });
  }
  return sites;
}

/** The best-voted sites after `origin`, and nearer ones that nothing before them beats. */
function promising(sites: readonly Site[], origin: number): Site[] {
  const ahead = sites.filter((site) => site.position > origin - DRIFT);
  const records: Site[] = [];
  for (const site of ahead) if (site.votes > (records.at(-1)?.votes ?? 0)) records.push(site);

  const mostVotes = records.at(-1)?.votes ?? 0;
  const plausible = (site: Site) => site.votes * 3 >= mostVotes;
  const best = ahead.filter(plausible).sort((a, b) => b.votes - a.votes);
  return [...records.filter(plausible).slice(0, SITES_PER_ORIGIN), ...best.slice(0, SITES_PER_ORIGIN)];
}
