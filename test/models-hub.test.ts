import { existsSync, mkdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import fs from "node:fs/promises";
import { join } from "node:path";
import { hubSource } from "../lib/models/hub-source";
import { cacheAccess, type PullOptions } from "../lib/models/pull-options";
import { requireFile } from "../lib/models/source";
import type { Progress } from "../lib/progress";
import { type Fault, QWEN2 } from "./support/hub";
import { failure, filesUnder, systemError, useModelSandbox } from "./support/model-sandbox";

const sandbox = useModelSandbox();
const WEIGHTS = "model.safetensors";
const KEPT = 50_000;
const TOKEN = "hf_madeUpForThisTest";

const pull = (options: PullOptions = {}, repository = QWEN2, name = WEIGHTS) =>
  requireFile(hubSource(repository, cacheAccess(options)), name);
const ranges = () => sandbox.hub.downloads.map(({ headers }) => headers.range);
const cached = (pattern = /\.safetensors$/) => filesUnder(sandbox.folder, pattern);

async function expectRightPull(options?: PullOptions): Promise<void> {
  expect(readFileSync(await pull(options)).equals(sandbox.hub.repositories[QWEN2][WEIGHTS])).toBe(true);
}

const stall: Fault = (response, bytes) =>
  response.writeHead(200, { "content-length": bytes.length }).write(bytes.subarray(0, KEPT));
const endEarly: Fault = (response, bytes) => response.end(bytes.subarray(0, KEPT));
const ignoreRange: Fault = (response, bytes) => response.end(bytes);
const status =
  (code: number): Fault =>
  (response) =>
    response.writeHead(code).end();
const webPage =
  (type: string): Fault =>
  (response) =>
    response.writeHead(200, { "content-type": type }).end("<!doctype html><title>Sign in</title>");

describe("a download", () => {
  test("reports its bytes, and is not repeated", async () => {
    const events: Progress[] = [];
    await expectRightPull({ onProgress: (event) => events.push(event) });
    const total = sandbox.hub.repositories[QWEN2][WEIGHTS].length;
    expect(events.at(-1)).toEqual({ phase: "download", done: total, total });
    await expectRightPull();
    expect(ranges()).toEqual([undefined]);
  });

  test("resumes after a lost connection", async () => {
    let cut = () => {};
    sandbox.hub.storageFaults = [
      (response, ...rest) => ((cut = () => void response.destroy()), stall(response, ...rest)),
    ];
    await expectRightPull({ onProgress: ({ done }) => done === KEPT && cut() });
    expect(ranges()).toEqual([undefined, `bytes=${KEPT}-`]);
  });

  test("resumes after a silence", async () => {
    process.env.HF_HUB_DOWNLOAD_TIMEOUT = "1";
    sandbox.hub.storageFaults = [stall];
    await expectRightPull();
    expect(ranges().at(-1)).toBe(`bytes=${KEPT}-`);
  });

  test("stops on an abort, and the next call resumes", async () => {
    const controller = new AbortController();
    const reason = new Error("enough");
    sandbox.hub.storageFaults = [stall];
    const onProgress = ({ done }: Progress) => done === KEPT && controller.abort(reason);
    await expect(pull({ signal: controller.signal, onProgress })).rejects.toBe(reason);
    expect(cached()).toEqual([]);
    await expectRightPull();
    expect(ranges()).toEqual([undefined, `bytes=${KEPT}-`]);
  });

  test.each<[string, Fault[]]>([
    ["ignores Range", [endEarly, ignoreRange]],
    ["refuses the range", [endEarly, status(416)]],
    [
      "sends another range",
      [
        endEarly,
        (response, bytes) => response.writeHead(206, { "content-range": "bytes 0-9/10" }).end(bytes),
      ],
    ],
    ["is briefly down", [status(503), status(429)]],
    ["first sends the start of something else", [webPage("application/octet-stream")]],
  ])("is right when the server %s", async (_, faults) => {
    sandbox.hub.storageFaults = faults;
    await expectRightPull();
  });

  test.each<[string, Fault[], RegExp]>([
    ["a web page", [webPage("text/html")], /web page/],
    ["wrong bytes", [(response, bytes) => response.end(Buffer.from(bytes).reverse())], /hash/],
    ["too many bytes", [(response, bytes) => response.end(Buffer.concat([bytes, bytes]))], /runs past/],
    ["lasting faults", [status(500), status(500), status(500)], /answered 500/],
  ])("caches nothing after %s, and the next try works", async (_, faults, message) => {
    sandbox.hub.storageFaults = faults;
    await expect(pull()).rejects.toMatchObject(failure("DOWNLOAD_FAILED", message));
    expect(cached()).toEqual([]);
    await expectRightPull();
  });

  test("of a small file is checked against its git hash", async () => {
    sandbox.hub.hubFault = (response, bytes, serve) =>
      response.req.method === "GET" ? response.end(Buffer.from(bytes).reverse()) : serve();
    await expect(pull({}, QWEN2, "config.json")).rejects.toMatchObject(failure("DOWNLOAD_FAILED", /hash/));
  });

  test("of a pinned file must have the pinned hash, whatever the hub says", async () => {
    const pinned = "HuggingFaceTB/SmolLM2-135M-Instruct";
    sandbox.hub.repositories[pinned] = sandbox.hub.repositories[QWEN2];
    await expect(pull({}, pinned)).rejects.toMatchObject(failure("DOWNLOAD_FAILED", /hash/));
  });
});

describe("the hub", () => {
  test.each<[string, Fault, RegExp]>([
    ["is a login portal", webPage("text/html; charset=utf-8"), /web page.*HF_ENDPOINT/],
    ["is some other server", (response) => response.end("hello"), /lacks the commit/],
    ["refuses", status(403), /403.*HF_TOKEN/],
    [
      "redirects for ever",
      (response) => response.writeHead(302, { location: "/again" }).end(),
      /without end/,
    ],
    ["hangs up", (response) => response.destroy(), /connection to 127\.0\.0\.1/],
    [
      "gives a path as the commit",
      (response) =>
        response
          .writeHead(200, {
            "x-repo-commit": "../../../up",
            etag: `"${"a".repeat(40)}"`,
            "content-length": 1,
          })
          .end("a"),
      /lacks the commit/,
    ],
  ])("%s: the error says so, without the token", async (_, fault, message) => {
    process.env.HF_TOKEN = TOKEN;
    sandbox.hub.hubFault = fault;
    const error = await pull().catch((caught: Error) => caught);
    expect(error).toMatchObject(failure("DOWNLOAD_FAILED", message));
    expect(String(error)).not.toContain(TOKEN);
    expect(cached(/./)).toEqual([]);
  });

  test("alone gets the token", async () => {
    process.env.HF_TOKEN = `${TOKEN}\n`;
    await expectRightPull();
    const seen = new Set(
      sandbox.hub.visits.map(({ server, headers }) => `${server}: ${headers.authorization}`),
    );
    expect(seen).toEqual(new Set([`hub: Bearer ${TOKEN}`, "storage: undefined"]));
  });

  test.each([
    ["HF_TOKEN", () => `${TOKEN}\nmore`],
    ["HF_ENDPOINT", () => sandbox.hub.endpoint.replace("//", `//me:${TOKEN}@`)],
  ])("is not asked with a malformed %s, which is not quoted", async (name, value) => {
    process.env[name] = value();
    const error = await pull().catch((caught: Error) => caught);
    expect(error).toMatchObject(failure("DOWNLOAD_FAILED", new RegExp(name)));
    expect(String(error)).not.toContain(TOKEN);
    expect(sandbox.hub.visits).toEqual([]);
  });

  test("is not asked in offline mode", async () => {
    await expect(pull({ offline: true })).rejects.toMatchObject(failure("OFFLINE", /seamline pull/));
    process.env.HF_HUB_OFFLINE = "1";
    await expect(pull()).rejects.toMatchObject({ code: "OFFLINE" });
    expect(sandbox.hub.visits).toEqual([]);
    await expectRightPull({ offline: false });
  });
});

describe("the cache", () => {
  test("replaces a file that was altered", async () => {
    const path = await pull();
    writeFileSync(path, readFileSync(path).reverse());
    await expectRightPull();
  });

  test("takes over the lock of a killed process", async () => {
    const path = await pull();
    await fs.rm(path);
    mkdirSync(`${path}.lock`);
    utimesSync(`${path}.lock`, 0, 0);
    await expectRightPull();
    expect(existsSync(`${path}.lock`)).toBe(false);
  });

  test("lets a caller abort while another holds the lock", async () => {
    const path = await pull();
    await fs.rm(path);
    mkdirSync(`${path}.lock`);
    await expect(pull({ signal: AbortSignal.timeout(300) })).rejects.toMatchObject({ name: "TimeoutError" });
  });

  test("names a full disk, and works once there is room", async () => {
    jest.spyOn(fs, "open").mockRejectedValueOnce(systemError("ENOSPC"));
    await expect(pull()).rejects.toMatchObject(failure("CACHE_UNWRITABLE", /disk is full/));
    await expectRightPull();
  });

  test("names a folder that cannot be written", async () => {
    writeFileSync(join(sandbox.folder, "file"), "");
    await expect(pull({ cacheDir: join(sandbox.folder, "file", "cache") })).rejects.toMatchObject(
      failure("CACHE_UNWRITABLE", /SEAMLINE_CACHE/),
    );
  });
});
