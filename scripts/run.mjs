import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** Runs a program in the repository's root, and ends this process if it fails. */
export function run(command, ...args) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: "inherit" });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

/** Runs the package manager that started this script. On Windows, `npm` itself would need a shell. */
export function npm(...args) {
  const program = process.env.npm_execpath;
  if (!program) throw new Error("Start this script with `npm run`.");
  if (/\.[cm]?js$/.test(program)) run(process.execPath, program, ...args);
  else run(program, ...args);
}
