// Usage: node scenarios.cjs SCENARIO ARCHIVE TEXT_FILE. Prints the scenario's result as JSON.
const { readFileSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { setImmediate } = require("node:timers/promises");
const mountArchive = require("./archive.cjs");
const standIn = require("./stand-in.cjs");

const [scenario, archive, file] = process.argv.slice(2);
const text = readFileSync(file, "utf8");
const { becomeReady, forks, handlers } = standIn(
  scenario === "renderer" ? "renderer" : "browser",
  dirname(archive),
);
mountArchive(archive);
const { Segmenter } = require(join(archive, "node_modules/seamline"));
const load = (options) => Segmenter.load({ threads: 1, ...options });
const running = () => forks.filter(({ child }) => child.exitCode === null && !child.signalCode).length;

const scenarios = {
  async example() {
    require(join(archive, "main.js"));
    const segments = [];
    const send = (channel, segment) => channel === "segment" && segments.push(segment);
    const call = handlers.get("split")({ sender: { isDestroyed: () => false, send } }, text);
    await setImmediate();
    becomeReady();
    await call;
    return { segments, scripts: forks.map(({ script }) => script) };
  },
  async crash() {
    becomeReady();
    const segmenter = await load();
    const before = await segmenter.segment(text);
    const call = segmenter.segment(text);
    forks[0].child.kill("SIGKILL");
    const after = await call;
    await segmenter.close();
    return { before, after, started: forks.length, running: running() };
  },
  async abort() {
    const abortLoad = async (wait) => {
      const controller = new AbortController();
      const loading = load({ signal: controller.signal }).catch(({ name }) => name);
      await wait();
      controller.abort();
      return { error: await loading, started: forks.length, running: running() };
    };
    const beforeReady = await abortLoad(setImmediate);
    becomeReady();
    const beforeSpawn = await abortLoad(async () => {
      while (forks.length === 0) await Promise.resolve();
    });
    return { beforeReady, beforeSpawn };
  },
  async renderer() {
    const rules = await (await load({ model: "rules" })).segment(text);
    return { rules, error: await load().catch(({ message }) => message) };
  },
};

scenarios[scenario]().then((result) => process.stdout.write(JSON.stringify(result), () => process.exit()));
