import { execFileSync } from "node:child_process";
import { resolveModel } from "../lib/models/resolve";
import { SCAN_FILES } from "../lib/models/scan-metadata";
import { packagePath } from "../lib/paths";
import { POST } from "./support/segmenters";

// Three sequences of awkward lengths in one batch, so that masks and partial tiles are exercised.
const SCRIPT = `
  const [path, kind, threads] = process.argv.slice(1);
  const { Model } = require("./dist/engine/addon").loadAddon();
  const options = { threads: +threads, encoder: kind === "encoder", contextTokens: 256, batchTokens: 256, sequences: 3 };
  const model = new Model(path, options);
  const places = [1, 37, 95].flatMap((length, sequence) => Array.from({ length }, (_, i) => [i, sequence]));
  const tokens = model.tokenize(require("fs").readFileSync(0, "utf8")).slice(0, places.length);
  const batch = [tokens, Int32Array.from(places, ([i]) => i), Int32Array.from(places, ([, sequence]) => sequence)];
  const outputs = options.encoder ? [model.encode(...batch)] : model.decode(...batch, Int32Array.of(0, 37, 132));
  console.log(JSON.stringify(outputs.flatMap((values) => Array.from(values))));`;

function run(path: string, kind: string, threads: number, env = {}): number[] {
  const options = { cwd: packagePath(), input: POST, env: { ...process.env, ...env }, maxBuffer: 1 << 26 };
  return JSON.parse(
    execFileSync(process.execPath, ["-e", SCRIPT, path, kind, String(threads)], options).toString(),
  );
}

// On a CPU without AVX-512 VNNI both sides are ggml's kernels.
test.each([
  ["encoder", async () => SCAN_FILES.english],
  ["decoder", () => resolveModel("simple")],
])(
  "the %s's outputs agree with stock ggml's, and don't depend on the threads",
  async (kind, find) => {
    const path = await find();
    const ours = run(path, kind, 2);
    const stock = run(path, kind, 2, { SEAMLINE_STOCK_KERNELS: "1" });
    const error = Math.sqrt(
      ours.reduce((sum, value, i) => sum + (value - stock[i]) ** 2, 0) /
        stock.reduce((sum, value) => sum + value ** 2, 0),
    );
    // Rounding activations to eight bits turns the smallest difference into one of about this size.
    expect(error).toBeLessThan(0.05);
    expect(run(path, kind, 1)).toEqual(ours);
  },
  900_000,
);
