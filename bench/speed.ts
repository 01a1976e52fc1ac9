import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { Segmenter, type Segment } from "../lib";
import { collapse } from "../lib/breaks/windows";
import { replyPieces } from "../lib/engine/heads/reply";
import { defaultThreads } from "../lib/engine/threads";
import { defaultPrompt } from "../lib/models/head-metadata";
import { resolveModel } from "../lib/models/resolve";
import { jinaPosts, wiki50 } from "./data";
import { boundaryF1, type Scored } from "./metrics";
import { cutAll, timed, type Row } from "./run-model";

const threads = defaultThreads();
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function loadWithKernels(model: string, kernels: "ours" | "stock"): Promise<Segmenter> {
  if (kernels === "stock") process.env.SEAMLINE_STOCK_KERNELS = "1";
  return Segmenter.load({ model, device: "cpu" }).finally(() => delete process.env.SEAMLINE_STOCK_KERNELS);
}

/** Wiki-50, one document at a time; the median of three turns each. */
export async function scanSpeed(data: string): Promise<Row[]> {
  const golds = wiki50(data, "every heading");
  const chonkie = await (await import("./rivals/chonkie.mjs")).loadChonkie(threads);
  await using ours = await loadWithKernels("scan", "ours");
  await using stock = await loadWithKernels("scan", "stock");
  const contenders: Record<string, (gold: (typeof golds)[0]) => Promise<Scored>> = {
    "@chonkiejs/core semantic, MiniLM q8": async (gold) => ({ gold, cuts: await chonkie(gold.text) }),
    scan: async (gold) => (await cutAll(ours, [gold]))[0],
    "scan, ggml's own kernels": async (gold) => (await cutAll(stock, [gold]))[0],
  };

  const rows = Object.keys(contenders).map((name) => ({ name, F1: 0, seconds: [] as number[] }));
  for (let turn = 0; turn < 3; turn++) {
    for (const row of rows) {
      const scored: Scored[] = [];
      const { seconds } = await timed(async () => {
        for (const gold of golds) scored.push(await contenders[row.name](gold));
      });
      row.seconds.push(seconds);
      row.F1 = boundaryF1(scored);
    }
  }
  const characters = golds.reduce((sum, { text }) => sum + text.length, 0);
  return rows.map(({ name, F1, seconds }) => ({
    chunker: name,
    F1,
    "characters/s": characters / median(seconds),
    ratio: median(rows[0].seconds) / median(seconds),
  }));
}

/**
 * Every third of jina-blog's posts over 10,000 characters, through each contender in turn. The rival writes
 * only our segments' heads, which is fewer tokens than our replies hold: those also open each window.
 */
export async function headSpeed(data: string): Promise<Row[]> {
  const posts = jinaPosts(data)
    .filter(({ length }) => length > 10_000)
    .filter((_, index) => index % 3 === 0);
  await using ours = await loadWithKernels("simple", "ours");
  await using stock = await loadWithKernels("simple", "stock");
  const replyOf = (segments: Segment[]) =>
    replyPieces(
      "simple",
      segments.flatMap(({ head }) => (head ? { text: head } : [])),
    ).join("");
  const shortest = posts.reduce((best, post) => (post.length < best.length ? post : best));
  const rival = await fastestRival(collapse(shortest), replyOf(await ours.segment(shortest)));

  const runs: { characters: number; ours: number; rival: number; stock?: number }[] = [];
  for (const [index, post] of posts.entries()) {
    const { result, seconds } = await timed(() => ours.segment(post));
    runs.push({
      characters: post.length,
      ours: seconds,
      rival: (await timed(() => rival.run(collapse(post), replyOf(result)))).seconds,
      stock: index % 3 === 0 ? (await timed(() => stock.segment(post))).seconds : undefined,
    });
  }
  await rival.close();

  const row = (name: string, key: "ours" | "rival" | "stock") => {
    const own = runs.filter((run) => run[key]);
    const sum = (field: typeof key | "characters") =>
      own.reduce((total, run) => total + (run[field] ?? 0), 0);
    return {
      name,
      posts: own.length,
      "characters/s": sum("characters") / sum(key),
      ratio: sum("rival") / sum(key),
    };
  };
  return [
    row(`node-llama-cpp, whole post (${rival.name})`, "rival"),
    row("simple", "ours"),
    row("simple, ggml's own kernels", "stock"),
  ];
}

async function fastestRival(post: string, reply: string) {
  const [path, prompt] = [await resolveModel("simple"), defaultPrompt("simple")];
  const { loadWholePost } = await import("./rivals/whole-post.mjs");
  const trials = [];
  for (const flashAttention of [true, false]) {
    for (const batchSize of [128, 512]) {
      const settings = { threads, flashAttention, batchSize };
      const rival = await loadWholePost(path, prompt, settings);
      trials.push({ settings, seconds: (await timed(() => rival.run(post, reply))).seconds });
      await rival.close();
    }
  }
  const [{ settings }] = trials.sort((a, b) => a.seconds - b.seconds);
  const name = `batches of ${settings.batchSize}, flash attention ${settings.flashAttention ? "on" : "off"}`;
  return { name, ...(await loadWholePost(path, prompt, settings)) };
}

/** Start-up, the first segment and memory, with default options, each in a new process. */
export function freshProcess(data: string): Row[] {
  const posts = jinaPosts(data);
  const near20k = posts.filter(({ length }) => length >= 20_000).map((post) => post.slice(0, 20_000));
  const all = posts.join("\n\n");
  const runs: [string, string, string[]][] = [
    ["segment()", "a page (3,000 characters)", near20k.map((post) => post.slice(2000, 5000))],
    ["scan", "20,000 characters", near20k],
    ["scan", "all posts", [all]],
    ["simple", "20,000 characters", near20k],
    ["simple", "200,000 characters", [all.slice(0, 200_000)]],
  ];
  return runs.map(([model, input, texts]) => {
    const results = texts.map((text) => {
      const output = execFileSync(process.execPath, [join(__dirname, "fresh-process.cjs"), model], {
        input: text,
      });
      return JSON.parse(output.toString()) as Record<"ready" | "first" | "last" | "megabytes", number>;
    });
    const shares = results.map(({ ready, first, last }) => (100 * (first - ready)) / (last - ready));
    return {
      model,
      input,
      runs: texts.length,
      "start to end, s": median(results.map(({ last }) => last / 1000)),
      "first segment, % of the call": median(shares),
      "worst, %": Math.max(...shares),
      "peak MB, both processes": Math.max(...results.map(({ megabytes }) => megabytes)),
    };
  });
}
