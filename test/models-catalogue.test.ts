import { execFile } from "node:child_process";
import { cpSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import fs from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { Segmenter } from "../lib";
import { defaultCacheDir, listCachedModels } from "../lib/models/cache";
import { DEFAULT_QUANTIZATION } from "../lib/models/catalogue";
import { defaultPrompt, REPLY_FORMATS } from "../lib/models/head-metadata";
import { resolveModel } from "../lib/models/resolve";
import { packagePath } from "../lib/paths";
import type { Progress } from "../lib/progress";
import { JINA, QWEN2 } from "./support/hub";
import { failure, filesUnder, headConfigOf, systemError, useModelSandbox } from "./support/model-sandbox";

const sandbox = useModelSandbox();

test.each(REPLY_FORMATS)("jina-%s is pulled and converted", async (format) => {
  const phases = new Set<string>();
  const path = await resolveModel(`jina-${format}`, { onProgress: ({ phase }) => phases.add(phase) });

  expect([...phases]).toEqual(["download", "convert"]);
  expect(sandbox.hub.downloads.map((visit) => visit.path.split("/resolve/")[0])).toEqual([
    `/${JINA[format]}`,
    `/${QWEN2}`,
  ]);
  expect(headConfigOf(path)).toEqual({
    version: 1,
    kind: "heads",
    format,
    prompt: defaultPrompt(format),
    windowChars: 8000,
    endBias: 0,
    priorWeight: 0,
  });
  expect(await listCachedModels(sandbox.cacheDir)).toEqual([
    { name: `jina-${format}`, quantization: DEFAULT_QUANTIZATION, path, bytes: statSync(path).size },
  ]);
});

test.each(REPLY_FORMATS)("jina-%s loads on first use and segments a text", async (format) => {
  const text =
    "Bees keep their hive warm in winter. They eat stored honey. The treaty ended a long war. ".repeat(3);
  const segmenter = await Segmenter.load({ model: `jina-${format}`, cacheDir: sandbox.cacheDir, threads: 1 });
  try {
    const segments = await segmenter.segment(text);
    expect(segments.map((segment) => segment.text).join("")).toBe(text);
    // Random weights cut anywhere, but each format's reply gives its own fields.
    expect(segments[0].head).toMatch(/^Bees/);
    if (format !== "simple") expect(segments.some((segment) => format in segment)).toBe(true);
  } finally {
    await segmenter.close();
  }
});

test("a cached model needs no network, no downloaded weights and no right to write", async () => {
  const path = await resolveModel("jina-simple");
  for (const weights of filesUnder(sandbox.cacheDir, /\.safetensors$/)) rmSync(weights);
  const copy = join(sandbox.folder, "copy");
  cpSync(sandbox.cacheDir, copy, { recursive: true });
  sandbox.hub.visits = [];
  jest.spyOn(fs, "mkdir").mockRejectedValue(systemError("EROFS"));

  expect(await resolveModel("jina-simple")).toBe(path);
  expect(await resolveModel("jina-simple", { cacheDir: copy })).toBe(path.replace(sandbox.cacheDir, copy));
  expect(sandbox.hub.visits).toEqual([]);
  await expect(resolveModel("jina-topic")).rejects.toMatchObject(failure("CACHE_UNWRITABLE", /EROFS/));
});

test.each<[string, (path: string) => void]>([
  ["truncated", (path) => truncateSync(path, 1000)],
  ["altered", (path) => writeFileSync(path, readFileSync(path).fill(7, 40_000, 40_001))],
])("a cached model that is %s is made again, even offline", async (_, damage) => {
  const path = await resolveModel("jina-simple");
  const whole = readFileSync(path);
  damage(path);
  expect(readFileSync(path).equals(whole)).toBe(false);
  expect(readFileSync(await resolveModel("jina-simple", { offline: true })).equals(whole)).toBe(true);
});

test("a file that the hub once lacked is asked for again", async () => {
  sandbox.hub.hubFault = (response, _, serve) =>
    response.req.url?.endsWith("/tokenizer.json") ? response.writeHead(404).end() : serve();
  await expect(resolveModel("jina-simple")).rejects.toMatchObject(
    failure("MODEL_NOT_FOUND", /tokenizer\.json/),
  );
  sandbox.hub.hubFault = undefined;
  expect(headConfigOf(await resolveModel("jina-simple")).format).toBe("simple");
});

test("processes that pull at once download and convert once", async () => {
  const script = `
    let converted = false;
    require(process.argv[1])
      .resolveModel("jina-topic", { onProgress: ({ phase }) => (converted ||= phase === "convert") })
      .then((path) => console.log(JSON.stringify({ path, converted })));`;
  const pull = async () => {
    const { stdout } = await promisify(execFile)(
      process.execPath,
      ["-e", script, packagePath("dist/models/resolve.js")],
      { env: process.env },
    );
    return JSON.parse(stdout) as { path: string; converted: boolean };
  };
  const results = await Promise.all([pull(), pull(), pull()]);

  expect(new Set(results.map(({ path }) => path))).toEqual(
    new Set([await resolveModel("jina-topic", { offline: true })]),
  );
  expect(results.filter(({ converted }) => converted)).toHaveLength(1);
  expect(sandbox.hub.downloads).toHaveLength(2);
});

test("an abort during conversion leaves no file, and the next try works", async () => {
  const controller = new AbortController();
  const onProgress = ({ phase }: Progress) => phase === "convert" && controller.abort();
  await expect(resolveModel("jina-simple", { signal: controller.signal, onProgress })).rejects.toMatchObject({
    name: "AbortError",
  });
  expect(filesUnder(join(sandbox.cacheDir, "models"), /./)).toEqual([]);
  expect(headConfigOf(await resolveModel("jina-simple")).format).toBe("simple");
});

test("an unknown name lists the known ones", async () => {
  await expect(resolveModel("jina")).rejects.toMatchObject({
    name: "RangeError",
    message: expect.stringMatching(/'simple'.*'jina-summary'.*received 'jina'/),
  });
});

test("a path must lead to a GGUF file", async () => {
  const path = join(sandbox.folder, "model.gguf");
  await expect(resolveModel(path)).rejects.toMatchObject(failure("MODEL_NOT_FOUND", /model\.gguf/));
  writeFileSync(path, "<!doctype html>");
  await expect(resolveModel(path)).rejects.toMatchObject(failure("MODEL_INVALID", /not a GGUF/));
  writeFileSync(path, "GGUF");
  expect(await resolveModel(path)).toBe(path);
});

test("the cache is SEAMLINE_CACHE, else a folder of the user's", async () => {
  expect(defaultCacheDir()).toBe(sandbox.cacheDir);
  expect(await listCachedModels()).toEqual([]);
  delete process.env.SEAMLINE_CACHE;
  expect(defaultCacheDir()).toMatch(/[\\/]seamline([\\/]Cache)?$/);
});
