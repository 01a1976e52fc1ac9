import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { segment, Segmenter, type Progress } from "../lib";
import { Engine } from "../lib/engine/client";
import { encodeHeader } from "../lib/models/convert/gguf-header";
import { resolveModel } from "../lib/models/resolve";
import { SCAN_FILES } from "../lib/models/scan-metadata";
import { packagePath } from "../lib/paths";
import { useFolders } from "./support/cli";
import { collect, enginePids, longText, POST, until, useSegmenter } from "./support/segmenters";

const folderOf = useFolders();
const never = new Promise<never>(() => {});

describe("a segmenter", () => {
  const segmenter = useSegmenter({});

  test("reports its device, and progress up to the text's length", async () => {
    const reports: Progress[] = [];
    const text = longText(4);
    await segmenter().segment(text, { onProgress: (progress) => reports.push(progress) });
    expect(segmenter().device).toBe("cpu");
    expect(reports.length).toBeGreaterThan(2);
    expect(reports.at(-1)).toEqual({ phase: "segment", done: text.length, total: text.length });
  });

  test("streams segments before the input ends, and reads only a bounded way ahead", async () => {
    let read = 0;
    let returned = false;
    function* endless() {
      try {
        for (;;) yield (read++, POST);
      } finally {
        returned = true;
      }
    }
    for await (const { index } of segmenter().stream(endless())) if (index === 3) break;
    await until(() => returned);
    expect(read).toBeLessThan(10);
  });

  test("an abort ends a stream whose input has stalled", async () => {
    const controller = new AbortController();
    async function* stalling() {
      yield POST;
      setImmediate(() => controller.abort(new Error("enough")));
      await never;
    }
    await expect(collect(segmenter().stream(stalling(), { signal: controller.signal }))).rejects.toThrow(
      "enough",
    );
  });

  test("an abort stops only its own call", async () => {
    const controller = new AbortController();
    const stopped = segmenter().segment(longText(50), {
      signal: controller.signal,
      onProgress: () => controller.abort(),
    });
    const other = segmenter().segment(POST);
    await expect(stopped).rejects.toMatchObject({ name: "AbortError" });
    expect(await other).toEqual(await segmenter().segment(POST));
  });

  test("the input's own error comes through", async () => {
    function* failing() {
      yield POST;
      throw new Error("the disk went");
    }
    await expect(collect(segmenter().stream(failing()))).rejects.toThrow("the disk went");
  });

  test("segmentMany keeps the order and ids, and a bad document fails alone", async () => {
    const documents = [
      POST,
      { id: "short", text: "One line." },
      { id: "bad", text: 7 as never },
      null as never,
      "",
    ];
    const results = await collect(segmenter().segmentMany(documents));
    expect(results).toEqual([
      { id: 0, segments: await segmenter().segment(POST) },
      { id: "short", segments: [expect.objectContaining({ text: "One line." })] },
      { id: "bad", error: new TypeError("Expected a string for text, received 7") },
      { id: 3, error: new TypeError("Expected a string for text, received null") },
      { id: 4, segments: [] },
    ]);
  });

  test("segmentMany takes documents only as fast as its results are read", async () => {
    let taken = 0;
    function* endless() {
      for (;;) yield `Document ${taken++}.`;
    }
    for await (const { id } of segmenter().segmentMany(endless())) {
      await segmenter().segment(POST);
      if (id === 2) break;
    }
    expect(taken).toBeLessThan(16);
  });

  test.each([
    [() => segment(Buffer.from("a") as never), /^Expected a string for text, received <Buffer/],
    [() => collect(segmenter().stream(7 as never)), /for input, received 7/],
    [() => collect(segmenter().stream(Readable.from([Buffer.from("a")]))), /call setEncoding/],
    [() => collect(segmenter().segmentMany("text")), /iterable of documents for documents/],
    [() => Segmenter.load({ threads: 0 }), /integer from 1 to 512 for threads, received 0/],
    [() => Segmenter.load({ device: "gpu" as never }), /'cuda'.* for device, received 'gpu'/],
    [() => Segmenter.load({ model: "simpel" }), /'simple'.* for model, received 'simpel'/],
    [() => Segmenter.load({ cachedir: "x" } as never), /Did you mean cacheDir/],
  ])("a wrong argument is named (%#)", async (call, message) => {
    await expect(call()).rejects.toMatchObject({
      name: expect.stringMatching(/^(Type|Range)Error$/),
      message: expect.stringMatching(message),
    });
  });
});

test("closing waits for calls, ends streams, and refuses more", async () => {
  const segmenter = await Segmenter.load();
  const stream = segmenter.stream(longText(30));
  await stream.next();
  const call = segmenter.segment(POST);
  await segmenter[Symbol.asyncDispose]();
  expect((await call).at(-1)?.end).toBe(POST.length);
  await expect(collect(stream)).rejects.toMatchObject({ code: "CLOSED" });
  await expect(segmenter.segment(POST)).rejects.toMatchObject({ code: "CLOSED" });
});

describe("a model file", () => {
  const whole = readFileSync(SCAN_FILES.english);
  const header = (config?: object) =>
    encodeHeader(
      { "general.architecture": "qwen2", ...(config && { "seamline.config": JSON.stringify(config) }) },
      [],
    );

  test.each([
    ["that is missing", undefined, "MODEL_NOT_FOUND", /model\.gguf/],
    ["that is a web page", "<html>Sign in</html>", "MODEL_INVALID", /not a GGUF/],
    ["cut short in its header", whole.subarray(0, 5000), "MODEL_INVALID", /pull or convert the model again/],
    [
      "cut short in its weights",
      whole.subarray(0, -5000),
      "MODEL_INVALID",
      /pull or convert the model again/,
    ],
    ["that is no segmenter", header(), "MODEL_INVALID", /seamline convert/],
    ["with half its settings", header({ version: 1, kind: "heads" }), "MODEL_INVALID", /incomplete/],
    ["from a later version", header({ version: 2 }), "MODEL_UNSUPPORTED", /Upgrade/],
  ])("%s is refused with a remedy", async (_, content, code, message) => {
    const model = join(folderOf(content ? { "model.gguf": content } : {}), "model.gguf");
    await expect(Segmenter.load({ model })).rejects.toMatchObject({
      name: "SeamlineError",
      code,
      message: expect.stringMatching(message),
    });
  });
});

(process.platform === "win32" ? describe.skip : describe)("the engine process", () => {
  const kill = () => enginePids().forEach((pid) => process.kill(pid, "SIGKILL"));

  test("is replaced if it is killed during a call, which gives the same result", async () => {
    const segmenter = await Segmenter.load();
    const text = longText(10);
    const onProgress = jest.fn().mockImplementationOnce(kill);
    expect(await segmenter.segment(text, { onProgress })).toEqual(await segmenter.segment(text));
    await segmenter.close();
    expect(enginePids()).toEqual([]);
  });

  test("fails a call that it dies in twice, and serves the calls beside it", async () => {
    const engine = new Engine();
    const model = { path: await resolveModel("simple"), device: "cpu", threads: 1 } as const;
    const window = { units: POST.split("\n\n").slice(0, 4), choices: [1, 2, 3] };
    const poisoned = engine.call("heads", { model, window }, { onEvent: kill });
    const innocent = engine.call("heads", {
      model,
      window: { units: POST.split("\n\n").slice(0, 2), choices: [1] },
    });
    await expect(poisoned).rejects.toMatchObject({
      code: "ENGINE_FAILED",
      message: expect.stringMatching(/SIGKILL/),
    });
    await expect(innocent).resolves.toBeUndefined();
    await engine.stop();
  }, 900_000);

  test("exits when idle, and comes back", async () => {
    const segmenter = await Segmenter.load({ idleTimeout: 50 });
    await until(() => enginePids().length === 0);
    expect(await segmenter.segment("Still here.")).toHaveLength(1);
    await segmenter.close();
  });

  test("ends with a parent that is killed", async () => {
    const script = `require("seamline").segment("Hi.").then(() => { console.log("ready"); setInterval(() => {}, 1e3); })`;
    const parent = spawn(process.execPath, ["-e", script], { cwd: packagePath() });
    await once(parent.stdout, "data");
    const pids = enginePids(parent.pid);
    expect(pids).toHaveLength(1);
    parent.kill("SIGKILL");
    await until(
      () =>
        !/main\.js/.test(spawnSync("ps", ["-ww", "-o", "args=", "-p", String(pids[0])]).stdout.toString()),
    );
  });
});

test.each([
  ["commonjs", `const { segment } = require("seamline");`],
  ["module", `import { segment } from "seamline";`],
])("a %s script that never closes gets its result and exits", (type, imports) => {
  const script = `${imports} segment("Hello there.").then(([first]) => console.log(first.text));`;
  const result = spawnSync(process.execPath, ["--input-type", type, "-e", script], {
    cwd: packagePath(),
    encoding: "utf8",
  });
  expect(result).toMatchObject({ status: 0, stdout: "Hello there.\n", stderr: "" });
});
