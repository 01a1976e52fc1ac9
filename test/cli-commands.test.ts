import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { withProgressBar } from "../lib/cli/progress-bar";
import { packagePath } from "../lib/paths";
import { runCli, useFolders } from "./support/cli";

const folderOf = useFolders();
const MODEL_FILE = "models/simple.q4_0.0123456789abcdef.gguf";

test("--version is the package's", async () => {
  const { version } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
  expect(await runCli(["--version"])).toMatchObject({ status: 0, stdout: `${version}\n` });
});

test("a mistyped command is one line with a suggestion", async () => {
  const stderr = "seamline: unknown command 'splt' (Did you mean split?)\n";
  expect(await runCli(["splt"])).toMatchObject({ status: 2, stderr });
});

test.each([
  ["pull jina-simple --offline", 1, /offline/i],
  ["pull nothing --offline", 2, /jina-simple.*nothing/],
  ["convert . --offline --quantization q3", 2, /for --quantization, received 'q3'/],
  ["convert . --offline --window-chars 0", 2, /for --window-chars, received 0/],
  ["convert . --offline --prompt gone.txt", 1, /--prompt gone.txt: no such file/],
  ["convert . --offline --prompt prompt.txt", 2, /\{text\}.* for --prompt, received 'Split it.'/],
])("%s fails in one line", async (line, status, message) => {
  const cwd = folderOf({ "prompt.txt": "Split it." });
  const result = await runCli([...line.split(" "), "--cache-dir", "cache"], { cwd });
  expect(result).toMatchObject({ status, stdout: "", stderr: expect.stringMatching(/^seamline: .+\n$/) });
  expect(result.stderr).toMatch(message);
});

test("doctor reports the engine and the cached models", async () => {
  const cacheDir = folderOf({ [MODEL_FILE]: "GGUF" });
  const json = await runCli(["doctor", "--json", "--cache-dir", cacheDir]);
  const report = JSON.parse(json.stdout);
  expect(report).toMatchObject({
    engine: { binary: expect.stringMatching(/\.node$/), threads: expect.any(Number) },
    models: [{ name: "simple", quantization: "q4_0", bytes: 4 }],
  });

  const { status, stdout } = await runCli(["doctor"], { env: { SEAMLINE_CACHE: cacheDir } });
  for (const fact of [report.engine.binary, report.engine.cpu.library, report.models[0].path]) {
    expect(stdout).toContain(fact);
  }
  expect(status).toBe(0);
});

test("without the addon, doctor says so and reports the rest, and rules still splits", async () => {
  const root = folderOf({ [MODEL_FILE]: "GGUF" });
  for (const name of ["dist", "package.json"])
    cpSync(packagePath(name), join(root, name), { recursive: true });
  symlinkSync(packagePath("node_modules"), join(root, "node_modules"), "junction");
  const main = join(root, "dist/cli/main.js");

  const { status, stdout } = await runCli(["doctor", "--cache-dir", root], { main });
  expect(stdout).toMatch(/^Engine +unavailable: .+\n.*\nModel +simple/m);
  expect(status).toBe(1);
  const split = await runCli(["split", "--model", "rules"], { main, input: "Owls hunt." });
  expect(split).toMatchObject({ status: 0, stdout: expect.stringContaining("Owls hunt.") });
});

describe("the progress bar", () => {
  async function writesOfDownload(isTTY: boolean): Promise<string[]> {
    const writes: string[] = [];
    await withProgressBar(
      async (onProgress) => {
        for (let done = 0; done <= 2e6; done += 1000) onProgress({ phase: "download", done, total: 2e6 });
      },
      { isTTY, write: (text) => writes.push(text) },
    );
    return writes;
  }

  test("is five plain lines in a log", async () => {
    const writes = await writesOfDownload(false);
    expect(writes).toHaveLength(5);
    expect(writes[2]).toBe("Downloading [##########----------] 50% of 2.0 MB\n");
  });

  test("stays on one line of a terminal, and clears it", async () => {
    const writes = await writesOfDownload(true);
    expect(writes.join("")).not.toContain("\n");
    expect(writes.slice(-2)).toEqual([expect.stringContaining("100%"), "\r\x1b[K"]);
  });
});
