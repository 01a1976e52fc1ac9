import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Segmenter } from "../../lib";
import { Engine } from "../../lib/engine/client";
import { convertModel } from "../../lib/models/convert-model";
import { packagePath } from "../../lib/paths";
import { Random } from "../../train/data/random";
import { useFolders } from "../support/cli";
import { expectPromises } from "../support/promises";
import { POST } from "../support/segmenters";

const folderOf = useFolders();
const env = { ...process.env, OMP_NUM_THREADS: "1", PYTHONPATH: packagePath("train") };
const run = (command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd: packagePath(), env, encoding: "utf8", stdio: "pipe" });
const python = (...args: string[]) => run(packagePath(".venv/bin/python"), ...args);

function writeNotes(): string {
  const note = (seed: number) =>
    new Random(String(seed))
      .shuffled(POST.split("\n\n"))
      .slice(0, 4)
      .map((paragraph, index) => `## Part ${index}\n\n${paragraph}`)
      .join("\n\n");
  return folderOf(Object.fromEntries(Array.from({ length: 6 }, (_, seed) => [`${seed}.md`, note(seed)])));
}

function train(kind: string, out: string, ...flags: string[]): string {
  const quick = ["--epochs", "1", "--batch-chars", "3000", "--device", "cpu"];
  return run("npm", "run", "--silent", "train", "--", kind, writeNotes(), "--out", out, ...quick, ...flags);
}

async function expectItSegments(model: string): Promise<void> {
  const segmenter = await Segmenter.load({ model });
  expectPromises(POST, await segmenter.segment(POST, { maxChars: 900 }), { maxChars: 900 });
  await segmenter.close();
}

/** The engine's tokenizer, encoder and scorer compute what the trainer's do. */
async function expectSameArithmetic(out: string, base: string): Promise<void> {
  const reference = JSON.parse(python(join(__dirname, "scan_reference.py"), out, join(out, "data"), base));
  const path = await convertModel({
    source: join(out, "model"),
    out: join(out, "f32.gguf"),
    quantization: "f32",
  });
  const model = { path, device: "cpu", threads: 1 } as const;
  const engine = new Engine();
  const features = [];
  for (const units of reference.windows) features.push(...(await engine.call("embed", { model, units })));
  const probabilities = await engine.call("score", { model, features: Float32Array.from(features) });
  await engine.stop();
  expect([...probabilities]).toEqual(reference.probabilities.map((p: number) => expect.closeTo(p, 2)));
}

test("one command trains a scan model on a folder; it is seeded, logged and resumable", async () => {
  const [out, again] = [folderOf(), folderOf()];
  expect(train("scan", out, "--layers", "2")).toContain(join(out, "model.gguf"));
  await expectItSegments(join(out, "model.gguf"));
  await expectSameArithmetic(out, "sentence-transformers/all-MiniLM-L6-v2");

  const events = readFileSync(join(out, "tensorboard", readdirSync(join(out, "tensorboard"))[0]), "latin1");
  for (const name of ["train/loss", "train/learning_rate", "dev/section"]) expect(events).toContain(name);

  train("scan", again, "--layers", "2");
  expect(readFileSync(join(again, "model.gguf")).equals(readFileSync(join(out, "model.gguf")))).toBe(true);

  const stepsOf = () => JSON.parse(readFileSync(join(out, "report.json"), "utf8")).steps;
  const steps = stepsOf();
  expect(train("scan", out, "--layers", "2", "--epochs", "2")).toContain(`Resuming at step ${steps}`);
  expect(stepsOf()).toBeGreaterThan(steps);
});

test("a student with a shrunken vocabulary learns from a teacher's estimates", async () => {
  const [teacher, student, base] = [folderOf(), folderOf(), folderOf()];
  train("scan", teacher, "--layers", "1", "--teach", join(student, "data"));
  const data = join(student, "data");
  python(
    "-m",
    "seamline_train",
    "shrink",
    "--data",
    data,
    "--out",
    base,
    "--layers",
    "1",
    "--vocabulary",
    "4000",
  );
  train("scan", student, "--base", base);
  await expectSameArithmetic(student, base);
});

test("one command trains an adapter on a Qwen2 checkpoint", async () => {
  const [out, base] = [folderOf(), folderOf()];
  python(join(__dirname, "random_qwen2.py"), base);
  train("heads", out, "--base", base);
  await expectItSegments(join(out, "model.gguf"));
});
