import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { packagePath } from "../../lib/paths";
import type { Segment } from "../../lib/segment";

export interface CliOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** Another copy of `dist/cli/main.js`. */
  main?: string;
}

export interface CliResult {
  status: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
}

/** Starts the built command line, with its standard input left open. */
export function startCli(
  args: string[],
  { cwd, env, main = packagePath("dist/cli/main.js") }: CliOptions = {},
): { child: ChildProcessWithoutNullStreams; ended: Promise<CliResult> } {
  const child = spawn(process.execPath, [main, ...args], { cwd, env: { ...process.env, ...env } });
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text: string) => (output.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text: string) => (output.stderr += text));
  // The command may end without reading its input.
  child.stdin.on("error", () => {});
  const ended = new Promise<CliResult>((resolve) =>
    child.on("close", (status, signal) => resolve({ status, signal, ...output })),
  );
  return { child, ended };
}

export function runCli(
  args: string[],
  options: CliOptions & { input?: string | Buffer } = {},
): Promise<CliResult> {
  const { child, ended } = startCli(args, options);
  child.stdin.end(options.input);
  return ended;
}

export function parseSegments(stdout: string): (Segment & { file: string })[] {
  return stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** Gives a function that makes folders of files, which are removed after the test file's last test. */
export function useFolders(): (files?: Record<string, string | Buffer>) => string {
  const root = mkdtempSync(join(tmpdir(), "seamline-cli-"));
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  return (files = {}) => {
    const folder = mkdtempSync(join(root, "files-"));
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    }
    return folder;
  };
}
