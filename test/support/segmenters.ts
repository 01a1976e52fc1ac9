import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { Segmenter, type LoadOptions, type Segment } from "../../lib";
import { packagePath } from "../../lib/paths";
import { Random } from "../../train/data/random";

/** Six subjects in plain paragraphs. */
export const POST = readFileSync(packagePath("examples", "post.md"), "utf8");

export const SUBJECT_STARTS = [
  "The sourdough",
  "At work",
  "Living outside",
  "Several of you",
  "My left knee",
  "The village is",
].map((words) => POST.indexOf(words));

/** The post's paragraphs in seeded orders, without line breaks. No two copies read quite alike. */
export function longText(copies: number, seed = ""): string {
  const paragraphs = POST.trim().split("\n\n");
  const copy = (index: number) =>
    new Random(seed + index)
      .shuffled(paragraphs)
      .map((text) => text.replace(/\./, ` (note ${seed}${index}).`));
  return Array.from({ length: copies }, (_, index) => copy(index).join(" ")).join(" ");
}

/** A segmenter that the tests of the enclosing block share. */
export function useSegmenter(options: LoadOptions): () => Segmenter {
  let segmenter: Segmenter;
  beforeAll(async () => {
    segmenter = await Segmenter.load({ device: "cpu", ...options });
  }, 900_000);
  afterAll(() => segmenter.close());
  return () => segmenter;
}

export const startsOf = (segments: Segment[]) => segments.map(({ start }) => start);

export async function collect<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

export function* inChunks(text: string, size: number): Generator<string> {
  for (let start = 0; start < text.length; start += size) yield text.slice(start, start + size);
}

/** The live engine processes of a parent. Needs `ps`, so not for Windows. */
export function enginePids(parent = process.pid): number[] {
  return execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,args="], { encoding: "utf8" })
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([, ppid, ...args]) => Number(ppid) === parent && args.at(-1)?.endsWith("engine/main.js"))
    .map(([pid]) => Number(pid));
}

export async function until(condition: () => boolean): Promise<void> {
  for (let tries = 0; !condition(); tries++) {
    if (tries === 1000) throw new Error(`Never came true: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}
