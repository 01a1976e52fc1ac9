import type { ResolvedOptions } from "../options";
import type { Segment } from "../segment";
import { LEVEL_STRENGTH, type Break } from "../text/unit";
import { TitleCheck } from "./chapters";
import { CoreFinder } from "./cores";
import { Margins } from "./margins";
import { Packer } from "./packer";
import type { Piece } from "./piece";
import { PieceMaker } from "./pieces";
import { Ruler } from "./ruler";
import { SectionCutter } from "./sections";

/**
 * Chooses the cuts, and keeps the five promises whatever strengths it is given.
 *
 *     breaks ─▶ cores ─▶ pieces ─▶ sections ─▶ packer ─▶ segments
 *               whole    each one   level and   cheapest
 *               blocks   fits       floor       path
 *
 * Every stage takes one item at a time, so the result can't depend on how the breaks are batched.
 */
export class Fitter {
  private readonly titleCheck: TitleCheck | undefined;
  private readonly ruler: Ruler;
  private readonly margins: Margins;
  private readonly cores: CoreFinder;
  private readonly pieces: PieceMaker;
  private readonly sections: SectionCutter;
  private readonly finished: Segment[] = [];
  private index = 0;
  /** Where the last segment's own text starts. */
  private lastStart = 0;
  /** The break that gave the current section its topic and summary. */
  private labelled: Break | undefined;

  constructor(private readonly options: ResolvedOptions) {
    if (options.level === "chapter") this.titleCheck = new TitleCheck();
    this.ruler = new Ruler(options);
    this.margins = new Margins(this.ruler);
    const packer = new Packer(this.ruler, this.margins, (first, end) => this.finish(first, end));
    this.sections = new SectionCutter(this.ruler, packer);
    this.pieces = new PieceMaker(this.ruler, (piece) => this.sections.add(piece));
    this.cores = new CoreFinder(this.ruler, {
      add: (core) => {
        if (core.solid) this.margins.protect(core);
        this.pieces.add(core);
      },
      skipTo: (offset) => this.pieces.skipTo(offset),
    });
  }

  /** Takes the next breaks, whose units must tile the input from offset 0. Returns the segments that are now final. */
  push(breaks: Break[]): Segment[] {
    const { titleCheck } = this;
    this.feed(titleCheck ? breaks.flatMap((next) => titleCheck.push(next)) : breaks);
    return this.finished.splice(0);
  }

  end(): Segment[] {
    this.feed(this.titleCheck?.end() ?? []);
    this.cores.end();
    this.pieces.end();
    this.sections.end();
    return this.finished.splice(0);
  }

  private feed(breaks: Break[]): void {
    for (const next of breaks) {
      this.ruler.append(next.unit);
      this.cores.push(this.withLabels(next));
    }
  }

  /** A topic and summary hold until the next section break. */
  private withLabels(next: Break): Break {
    if (next.topic !== undefined || next.summary !== undefined) this.labelled = next;
    else if (next.head !== undefined || next.strength >= LEVEL_STRENGTH.section) this.labelled = undefined;
    return this.labelled ? { ...next, topic: this.labelled.topic, summary: this.labelled.summary } : next;
  }

  private finish({ start: ownStart, opening }: Piece, end: number): void {
    const { ruler, margins, options } = this;
    const own = { start: ownStart, end };
    const context = options.context ? margins.contextFor(opening.unit, own) : undefined;
    const start = margins.overlapStart(own, this.lastStart, context ?? "");

    const segment: Segment = {
      index: this.index++,
      start,
      end,
      text: ruler.text.slice(start, end),
      strength: ownStart === 0 ? 1 : opening.strength,
      headings: [...opening.unit.headings],
    };
    if (options.reportsTokens) segment.tokens = ruler.tokens.count(start, end);
    for (const label of ["head", "topic", "summary"] as const) {
      if (opening[label] !== undefined) segment[label] = opening[label];
    }
    if (context !== undefined) segment.context = context;
    this.finished.push(segment);

    // The segment itself is kept, for the next one's overlap.
    this.lastStart = ownStart;
    ruler.discardBefore(Math.min(ownStart, this.sections.measuresFrom));
  }
}
