import { GFM, parser } from "@lezer/markdown";
import { tokenCounter } from "../lib/text/tokens";

const BLOCKS = new Set(["FencedCode", "CodeBlock", "Table", "BulletList", "OrderedList"]);
const markdown = parser.configure(GFM);

/** The code blocks, tables, lists and formulas that fit a cap, as a parser other than ours finds them. */
export function wholeBlocks(text: string, maxTokens: number): { from: number; to: number }[] {
  const blocks = Array.from(text.matchAll(/^\$\$[^$]+\$\$/gm), ({ index, 0: formula }) => ({
    from: index,
    to: index + formula.length,
  }));
  const frontMatter = /^---\n.*?\n---\n/s.exec(text)?.[0].length ?? 0;
  markdown.parse(text).iterate({
    enter({ name, from, to }) {
      // A block's indentation is white space, which goes with the segment before it.
      if (BLOCKS.has(name) && from >= frontMatter)
        blocks.push({ from: from + text.slice(from, to).search(/\S/), to });
    },
  });
  const count = tokenCounter("cl100k_base");
  return blocks.filter(
    ({ from, to }) => count(text.slice(text.lastIndexOf("\n", from) + 1, to)) <= maxTokens,
  );
}
