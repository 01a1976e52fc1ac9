// Prepares the data, trains and converts. Run again with the same --out, it resumes.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { convertModel } from "../lib/models/convert-model";
import { packagePath } from "../lib/paths";

const USAGE = `Usage: npm run train -- scan|heads FOLDER[,passes=N][,chapters=no]... --out RUN [the trainer's flags]
The flags are listed by: npm run train -- scan --help`;

const [kind, ...rest] = process.argv.slice(2);
const sources = rest.slice(
  0,
  Math.max(
    0,
    rest.findIndex((argument) => argument.startsWith("--")),
  ),
);
const flags = rest.slice(sources.length);
const valueOf = (flag: string) => (flags.includes(flag) ? flags[flags.indexOf(flag) + 1] : undefined);
const python =
  process.env.PYTHON ??
  packagePath(".venv", process.platform === "win32" ? "Scripts/python.exe" : "bin/python");

function fail(message: string): never {
  console.error(message);
  process.exit(2);
}

function run(command: string, ...args: string[]): void {
  const env = { ...process.env, PYTHONPATH: __dirname };
  const { status, error } = spawnSync(command, args, { stdio: "inherit", env });
  if (error) fail(`${command} did not start. Run \`npm run setup:python\`, or set PYTHON to an interpreter.`);
  if (status !== 0) process.exit(status ?? 1);
}

async function train(): Promise<void> {
  if (flags.includes("--help")) return run(python, "-m", "seamline_train", kind, "--help");
  const out = valueOf("--out");
  if (!["scan", "heads"].includes(kind) || sources.length === 0 || !out) fail(USAGE);
  const missing = sources.map((source) => source.split(",")[0]).find((folder) => !existsSync(folder));
  if (missing) fail(`There is no folder ${missing}.`);

  const data = join(out, "data");
  if (!existsSync(join(data, "settings.json"))) {
    console.error("Preparing the examples");
    const prepare = [
      join(__dirname, "prepare.ts"),
      kind,
      ...sources,
      "--out",
      data,
      "--seed",
      valueOf("--seed") ?? "1",
    ];
    run(process.execPath, ...process.execArgv, ...prepare);
  }
  run(python, "-m", "seamline_train", kind, "--data", data, ...flags);
  // A teacher's product is its estimates, and it may be of a kind that the engine doesn't run.
  if (valueOf("--teach")) return;
  console.log(await convertModel({ source: join(out, "model"), out: join(out, "model.gguf") }));
}

train().catch((error: Error) => fail(error.message));
