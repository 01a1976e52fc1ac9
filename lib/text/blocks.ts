import { isCueTiming } from "./captions";
import { isGraphemeStart } from "./characters";
import type { Line, LineQueue, Waiting } from "./lines";
import * as markdown from "./markdown";
import { Outline } from "./outline";
import { endsSentence, startsLowerCase } from "./sentences";
import type { Gap, Opening } from "./unit";
import type { UnitCutter } from "./unit-cutter";
import { isDeliberateBreak } from "./wraps";

const DEEPEST_LIST = 8;
const CODE_INDENT = 4;
/** The most unindented lines that may stand between two items of one list. */
const LONGEST_LAZY_ITEM = 40;

type Place = Omit<Opening, "headings" | "attached" | "afterRule">;

/** Reads lines, works out the document's structure, and hands each run of text to the cutter. */
export class BlockReader {
  private readonly outline = new Outline();
  /** For each open list, outermost first: the column of its item's marker, and whether it is a number. */
  private lists: { column: number; numbered: boolean }[] = [];
  /** The last line of prose, while the next one may continue it. */
  private prose: Line | undefined;
  /** The length of the line before that, in the same paragraph. */
  private earlierWidth = 0;
  /** Whether an item of the open list has run over unindented lines. */
  private hasLazyItems = false;
  private afterBlank = true;
  private afterPageBreak = false;
  private atStart = true;
  private quoted = false;
  /** What the last block says about the start of the next. */
  private handOver: Pick<Opening, "attached" | "afterRule"> = {};

  constructor(
    private readonly lines: LineQueue,
    private readonly cutter: UnitCutter,
    private readonly isMarkdown: boolean,
  ) {}

  *read(): Waiting<void> {
    for (let line; (line = yield* this.lines.peek(0));) {
      this.afterPageBreak ||= line.raw.includes("\f");
      if (line.continued || !line.content) {
        if (line.continued) this.prose &&= line;
        else this.afterBlank = true;
        this.pass();
        continue;
      }
      if (!(yield* this.readCueHeader(line)) && !(this.isMarkdown && (yield* this.readMarkdown(line)))) {
        this.readProse(line, this.depth > 0 && !this.afterBlank && (yield* this.staysInItem()));
      }
      this.atStart = this.afterPageBreak = false;
    }
    this.cutter.close();
  }

  /** The depth of a cut between the blocks of the innermost list item. */
  private get depth(): number {
    return 2 * this.lists.length;
  }

  /** A caption's header interrupts a sentence without ending it. */
  private *readCueHeader(line: Line): Waiting<boolean> {
    const isNumber = this.afterBlank && /^\d+$/.test(line.content);
    const timing = isNumber ? yield* this.lines.peek(1) : line;
    if (!timing || !isCueTiming(timing.content)) return false;
    if (!this.prose || endsSentence(this.prose.content))
      this.open({ gap: "sentence", depth: 0, innerDepth: 0 }, true);
    else this.pass();
    if (isNumber) this.pass();
    for (let text; (text = yield* this.lines.peek(0))?.content; this.pass()) this.prose = text;
    return true;
  }

  private *readMarkdown(line: Line): Waiting<boolean> {
    const frontMatter = this.atStart ? yield* markdown.frontMatterLength(this.lines, line) : 0;
    if (frontMatter) {
      this.readVerbatim(frontMatter);
      this.handOver = { attached: true };
      return true;
    }
    if (line.quoted !== this.quoted && (line.quoted || this.afterBlank)) {
      if (line.quoted) this.closeLists(line.margin);
      this.prose = undefined;
      this.quoted = line.quoted;
    }
    if (markdown.isRule(line)) return this.readRule(line);
    const mayBeHeading = !line.quoted && line.indent < CODE_INDENT;
    const heading = mayBeHeading && markdown.hashHeading(line);
    if (heading) return this.readHeading(heading);
    if (markdown.markerLength(line) && (yield* this.readItem(line))) return true;

    const startsBlock = this.afterBlank || !this.prose;
    if (startsBlock) this.closeLists(line.indent);
    const verbatim = yield* markdown.verbatimLength(this.lines, line.content);
    if (verbatim) {
      this.closeLists(line.indent);
      return this.readVerbatim(verbatim);
    }

    const next = startsBlock || line.content.includes("|") ? yield* this.lines.peek(1) : undefined;
    if (next && !next.continued) {
      if (markdown.isTableStart(line, next)) return yield* this.readTable(line, next);
      const underlined = mayBeHeading && startsBlock && markdown.underlinedHeading(line, next);
      if (underlined) {
        this.readHeading(underlined);
        this.pass();
        return true;
      }
    }
    const isIndented = startsBlock && !line.quoted && this.depth === 0 && line.indent >= CODE_INDENT;
    if (isIndented && markdown.looksLikeCode(line)) return yield* this.readIndentedCode();
    return false;
  }

  private readRule(line: Line): true {
    this.closeLists(line.indent);
    const { attached } = this.handOver;
    this.open({ gap: "line", depth: this.depth, innerDepth: this.depth + 1 }, false);
    this.handOver = { attached, afterRule: true };
    return true;
  }

  private readHeading(heading: markdown.Heading): true {
    this.lists = [];
    const topLevel = this.outline.enter(heading);
    this.open({ gap: "block", depth: 0, innerDepth: 1, headingLevel: heading.level, topLevel }, false);
    this.handOver = { attached: true };
    return true;
  }

  private *readItem(line: Line): Waiting<boolean> {
    const numbered = /^\d/.test(line.content);
    if (numbered && this.depth === 0) {
      const before = this.afterBlank ? undefined : this.prose?.content;
      const mayStart = !before || /^1\D/.test(line.content) || before.endsWith(":") || endsSentence(before);
      if (!mayStart || !(yield* markdown.hasSecondItem(this.lines, line))) return false;
    }
    const outer = this.lists.filter(({ column }) => column + 2 <= line.indent).slice(0, DEEPEST_LIST - 1);
    const continuesList = this.lists[outer.length]?.numbered === numbered;
    this.lists = [...outer, { column: line.indent, numbered }];
    const depth = this.depth - (continuesList ? 1 : 2);
    const gap = depth === 0 ? "block" : "line";
    if (depth === 0) this.hasLazyItems = false;

    const verbatim = yield* markdown.verbatimLength(
      this.lines,
      line.content.slice(markdown.markerLength(line)),
    );
    if (verbatim) return this.readVerbatim(verbatim, gap, depth);
    this.open({ gap, depth, innerDepth: this.depth }, true);
    this.prose = line;
    return true;
  }

  private readVerbatim(lineCount: number, gap: Gap = "block", depth = this.depth): true {
    this.open({ gap, depth, innerDepth: this.depth + 2 }, false);
    for (let i = 1; i < lineCount; i++) this.readRow();
    return true;
  }

  private *readIndentedCode(): Waiting<true> {
    this.readVerbatim(1);
    for (let line; (line = yield* this.lines.peek(0)); this.readRow()) {
      if (line.content && !line.continued && line.margin < CODE_INDENT) break;
    }
    return true;
  }

  private *readTable(header: Line, delimiter: Line): Waiting<true> {
    this.closeLists(header.indent);
    const { depth } = this;
    this.open({ gap: "block", depth, innerDepth: depth + 3 }, false);
    this.open({ gap: "line", depth: depth + 2, innerDepth: depth + 3 }, false);
    const tableHeader = `${header.content}\n${delimiter.content}`;
    for (let line; (line = yield* this.lines.peek(0)); this.readRow(tableHeader)) {
      if (!line.continued && (!line.content.includes("|") || markdown.hashHeading(line))) break;
    }
    return true;
  }

  /** Reads a line of code or of a table, after the first. */
  private readRow(tableHeader?: string): void {
    const { content, continued } = this.lines.front;
    if (continued || !content) this.pass();
    else this.open({ gap: "line", depth: this.depth + 1, innerDepth: this.depth + 2, tableHeader }, false);
  }

  /** Whether the front line's paragraph leads to another item, or ends the last of a list that is written that way. */
  private *staysInItem(): Waiting<boolean> {
    let afterBlank = false;
    for (let ahead = 1; ahead <= LONGEST_LAZY_ITEM; ahead++) {
      const line = yield* this.lines.peek(ahead);
      if (line?.continued) return false;
      if (line && markdown.markerLength(line)) {
        const sameList = /^\d/.test(line.content) === this.lists.at(-1)?.numbered;
        this.hasLazyItems ||= sameList && this.lines.front.indent === 0;
        return sameList;
      }
      if (!line || (afterBlank && line.content)) return this.hasLazyItems;
      afterBlank = !line.content;
    }
    return false;
  }

  private readProse(line: Line, staysInItem: boolean): void {
    const gap = this.gapBefore(line);
    const width = this.prose && !this.afterBlank ? this.prose.content.length : 0;
    const listCount = this.lists.length;
    // Unindented text stays in a list item only while its sentence runs on, or if the list goes on.
    if (listCount > 0 && !staysInItem && (gap || endsSentence(this.prose!.content)))
      this.closeLists(line.indent);
    if (gap || this.lists.length < listCount) {
      this.open({ gap: gap ?? "sentence", depth: this.depth, innerDepth: this.depth }, true);
    } else {
      this.pass();
      this.afterBlank = false;
    }
    this.prose = line;
    this.earlierWidth = width;
  }

  /** Undefined if the line merely carries on from the one before. */
  private gapBefore({ content }: Line): Gap | undefined {
    if (!this.prose) return "block";
    const before = this.prose.content;
    if (this.afterPageBreak && !endsSentence(before) && (startsLowerCase(content) || before.length > 40)) {
      return undefined;
    }
    if (this.afterBlank) return "block";
    const widest = Math.max(this.earlierWidth, before.length, content.length);
    return this.prose.continued || isDeliberateBreak(before, content, widest) ? "line" : undefined;
  }

  /** Ends the lists whose items text at this column is not inside. */
  private closeLists(column: number): void {
    while (this.lists.length > 0 && column < this.lists[this.lists.length - 1].column + 2) this.lists.pop();
  }

  /** Starts a run at the front line's first visible character. */
  private open(place: Place, hasSentences: boolean): void {
    const { raw } = this.lines.shift();
    let margin = raw.length - raw.trimStart().length;
    if (!isGraphemeStart(raw, margin)) margin--;
    this.cutter.append(raw.slice(0, margin));
    const { gap, depth, innerDepth, headingLevel, topLevel, tableHeader } = place;
    const { attached, afterRule } = this.handOver;
    const headings = this.outline.path;
    this.cutter.open(
      { gap, depth, innerDepth, headingLevel, topLevel, tableHeader, attached, afterRule, headings },
      hasSentences,
    );
    this.cutter.append(raw.slice(margin));
    this.handOver = {};
    this.prose = undefined;
    this.afterBlank = false;
  }

  /** Adds the front line to the current run. */
  private pass(): void {
    this.cutter.append(this.lines.shift().raw);
  }
}
