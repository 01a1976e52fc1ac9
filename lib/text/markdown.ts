// Recognises Markdown's blocks. It is stricter than CommonMark wherever plain text could be taken for markup.
import type { Line, LineQueue, Waiting } from "./lines";

/** How far to look for the end of a block before taking its opener for a stray. */
const BLOCK_REACH = 32_768;
const SHORT_REACH = 4096;
const DEEPEST_NESTING = 4;
const LONGEST_HEADING = 500;
const LONGEST_UNDERLINED_HEADING = 100;

const FENCE = /^(`{3,}(?=[^`]*$)|~{3,}(?=[^~]*$))(.*)/;
const ITEM_MARKER = /^(?:[-*+•◦▪‣]|\d{1,3}[.)])(?:\s{1,4}|$)/;
const CODE_SIGNS =
  /[;{}]$|^(?:[$#>%@<]|\/[/*]|(?:def|class|import|from|function|const|let|var)\s.*[:(=.])|\w\(.*\)|\s[-+:]?=\s|\w=\S|\s--?[a-z]|\w_\w|=>|::/;

export interface Heading {
  level: number;
  title: string;
}

export function hashHeading({ content }: Line): Heading | undefined {
  const hashes = content.length <= LONGEST_HEADING && /^(#{1,6})\s/.exec(content);
  if (!hashes) return undefined;
  return { level: hashes[1].length, title: content.slice(hashes[0].length).replace(/\s#+$/, "").trim() };
}

/** Only a lone short line that doesn't read as a sentence: under anything else, the underline is a rule. */
export function underlinedHeading({ content }: Line, next: Line): Heading | undefined {
  if (!/^(?:={2,}|-{3,})$/.test(next.content) || next.indent > 3) return undefined;
  if (content.length > LONGEST_UNDERLINED_HEADING || /[.,;:!。]$/.test(content)) return undefined;
  return { level: next.content.startsWith("=") ? 1 : 2, title: content };
}

export function isRule({ content }: Line): boolean {
  return content.length <= 200 && /^([-*_=])(?: {0,2}\1){2,}$/.test(content);
}

/** The length of the list marker that the line starts with, or 0. */
export function markerLength({ content }: Line): number {
  return ITEM_MARKER.exec(content)?.[0].length ?? 0;
}

export function isTableStart(header: Line, next: Line): boolean {
  return (
    header.content.includes("|") &&
    next.content.includes("|") &&
    next.content.includes("-") &&
    /^[-|:\s]+$/.test(next.content)
  );
}

export function looksLikeCode({ content }: Line): boolean {
  const plainWords = content.slice(0, 200).match(/(?:^|\s)\p{L}+[,.;]?(?=\s|$)/gu)?.length ?? 0;
  return plainWords < 6 && CODE_SIGNS.test(content.slice(0, 200));
}

/** Whether the numbered line at the front has a list after it. */
export function* hasSecondItem(lines: LineQueue, first: Line): Waiting<boolean> {
  let afterBlank = false;
  const found = yield* lines.search(SHORT_REACH, (line) => {
    if (markerLength(line) || (line.indent > first.indent && FENCE.test(line.content))) return true;
    if (line.content && afterBlank && line.indent <= first.indent) return false;
    afterBlank = !line.content;
    return undefined;
  });
  return found > 0;
}

/** The number of lines in the front matter at the front of the queue, or 0. */
export function* frontMatterLength(lines: LineQueue, first: Line): Waiting<number> {
  if (first.content !== "---" && first.content !== "+++") return 0;
  if (!/^(?:[\w"'.-]+\s?[:=]|#\s?[a-z])/.test((yield* lines.peek(1))?.content ?? "")) return 0;
  const last = yield* lines.search(
    BLOCK_REACH,
    ({ content }) => content === first.content || content === "..." || undefined,
  );
  return last && last + 1;
}

/**
 * The number of lines in the fenced code, formula or raw HTML that `opener` starts at the front of the queue.
 * 0 if it starts none, or one that is never closed.
 */
export function* verbatimLength(lines: LineQueue, opener: string): Waiting<number> {
  const fence = FENCE.exec(opener)?.[1];
  if (fence) {
    const { indent } = (yield* lines.peek(0))!;
    const last = yield* lines.search(BLOCK_REACH, (line) => {
      const other = line.content.startsWith(fence) && line.indent < indent + 8 && FENCE.exec(line.content);
      // A fence that names a language opens a block of its own, so ours was a stray.
      return other ? !other[2] : undefined;
    });
    return last && last + 1;
  }

  const pair = delimitersOf(opener);
  if (!pair) return 0;
  const [open, close] = pair;
  if (opener.includes(close, open.length)) return open === "$$" || opener.endsWith(close) ? 1 : 0;
  const isFormula = !open.startsWith("<");
  let nesting = 1;
  const last = yield* lines.search(isFormula ? SHORT_REACH : BLOCK_REACH, (line) => {
    if (open !== close && line.content.includes(open)) nesting++;
    if (line.content.includes(close) && --nesting === 0) return true;
    const isStray =
      nesting > DEEPEST_NESTING || (isFormula && (hashHeading(line) || FENCE.test(line.content)));
    return isStray ? false : undefined;
  });
  return last && last + 1;
}

function delimitersOf(opener: string): [string, string] | undefined {
  if (opener.startsWith("$$")) return ["$$", "$$"];
  if (opener === "\\[") return ["\\[", "\\]"];
  if (opener.startsWith("<!--")) return ["<!--", "-->"];
  const found = /^\\begin(\{\w+\*?\})|^<(pre|script|style|table)\b/.exec(opener);
  if (!found) return undefined;
  return [found[0], found[1] ? `\\end${found[1]}` : `</${found[2]}>`];
}
