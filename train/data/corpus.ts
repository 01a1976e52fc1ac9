import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { hashText } from "../../lib/text/hash";
import { fromMarkdown, fromMeeting, fromWiki727, type Document, type Meeting } from "./document";

export type Split = "train" | "dev" | "test";

/** In a folder of documents, one file in this many is held out as dev data. */
const DEV_SHARE = 10;

/**
 * Reads a folder that holds `train.jsonl.gz` and the like (rows of `{id, markdown}`, or QMSum's meetings),
 * or else Markdown files and files in Wiki-727K's format. `wanted` picks documents by their index.
 */
export function readCorpus(folder: string, split: Split, wanted = (index: number) => index >= 0): Document[] {
  if (existsSync(join(folder, "train.jsonl.gz"))) {
    return readLines(join(folder, `${split}.jsonl.gz`))
      .filter((_, index) => wanted(index))
      .map((line) => JSON.parse(line) as Meeting | { id: string; markdown: string })
      .map((row) => ("markdown" in row ? fromMarkdown(row.id, row.markdown) : fromMeeting(row)));
  }
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => /\.(md|markdown|mdx|txt)$|(^|[/\\])\d+$/.test(name))
    .sort((a, b) => hashText(a) - hashText(b))
    .filter((_, index) => split === "test" || (index % DEV_SHARE === 0) === (split === "dev"))
    .filter((_, index) => wanted(index))
    .flatMap((name) => readDocument(folder, name) ?? []);
}

export function readLines(gzippedFile: string): string[] {
  return gunzipSync(readFileSync(gzippedFile)).toString().split("\n").filter(Boolean);
}

function readDocument(folder: string, name: string): Document | undefined {
  try {
    const text = readFileSync(join(folder, name), "utf8");
    return (text.startsWith("========,") ? fromWiki727 : fromMarkdown)(name, text);
  } catch (error) {
    // Wiki-727K's folders have numbers for names, as its files do.
    if ((error as NodeJS.ErrnoException).code === "EISDIR") return undefined;
    throw error;
  }
}
