import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { Segmenter } from "../lib";
import { HeadWindows } from "../lib/breaks/head-windows";
import { promptFor } from "../lib/breaks/heads";
import { collapse } from "../lib/breaks/windows";
import { Engine } from "../lib/engine/client";
import { defaultThreads } from "../lib/engine/threads";
import type { HeadConfig } from "../lib/models/head-metadata";
import { resolveModel } from "../lib/models/resolve";
import { findUnits } from "../lib/text/candidates";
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

/** jina-blog's posts over 10,000 characters, one at a time, each through every contender in turn. */
export async function headSpeed(data: string): Promise<Row[]> {
  const posts = jinaPosts(data).filter(({ length }) => length > 10_000);
  const path = await resolveModel("simple");
  const { config, replyTokens } = await countReplyTokens(path, posts);
  const rival = await fastestRival(path, config.prompt, collapse(posts[0]), replyTokens[0]);
  await using ours = await loadWithKernels("simple", "ours");
  await using stock = await loadWithKernels("simple", "stock");

  const contenders: Record<string, (post: string, index: number) => Promise<unknown>> = {
    [`node-llama-cpp, whole post (${rival.name})`]: (post, index) =>
      rival.run(collapse(post), replyTokens[index]),
    simple: (post) => ours.segment(post),
    "simple, ggml's own kernels": (post) => stock.segment(post),
  };
  const rows = Object.keys(contenders).map((name) => ({ name, seconds: 0 }));
  for (const [index, post] of posts.entries()) {
    for (const row of rows) row.seconds += (await timed(() => contenders[row.name](post, index))).seconds;
  }
  await rival.close();
  return rows.map(({ name, seconds }) => ({
    [`${posts.length} posts`]: name,
    "characters/s": posts.join("").length / seconds,
    ratio: rows[0].seconds / seconds,
  }));
}

async function countReplyTokens(path: string, posts: string[]) {
  const engine = new Engine();
  const model = { path, device: "cpu", threads } as const;
  const config = (await engine.call("load", model)).config as HeadConfig;
  const replyTokens = [];
  for (const post of posts) {
    const stage = new HeadWindows(config.windowChars);
    const windows = [...stage.push(findUnits(post, "markdown")), ...stage.end()];
    const replies = await Promise.all(
      windows.map((w) => engine.call("heads", { model, window: promptFor(w, true) })),
    );
    replyTokens.push(replies.reduce((sum, reply) => sum + reply.replyTokens, 0));
  }
  await engine.stop();
  return { config, replyTokens };
}

async function fastestRival(path: string, prompt: string, post: string, replyTokens: number) {
  const { loadWholePost } = await import("./rivals/whole-post.mjs");
  const trials = [];
  for (const flashAttention of [true, false]) {
    for (const batchSize of [128, 512]) {
      const settings = { threads, flashAttention, batchSize };
      const rival = await loadWholePost(path, prompt, settings);
      trials.push({ settings, seconds: (await timed(() => rival.run(post, replyTokens))).seconds });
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
    ["scan", "all posts, 4 times over", [all.repeat(4)]],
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
