import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export function scratchPath(...parts: string[]): string {
  return join(process.env.SEAMLINE_SCRATCH!, ...parts);
}

/** A user's folder, outside the repository, so that none of our own dependencies is in reach. */
export class Project {
  constructor(readonly folder = mkdtempSync(scratchPath("project-"))) {}

  static installing(specs: string[], manifest: object = {}): Project {
    const project = new Project();
    project.write("package.json", JSON.stringify({ private: true, ...manifest }));
    project.npm("install", "--ignore-scripts", "--prefer-offline", ...specs);
    return project;
  }

  path(...parts: string[]): string {
    return join(this.folder, ...parts);
  }

  write(file: string, text: string): string {
    mkdirSync(dirname(this.path(file)), { recursive: true });
    writeFileSync(this.path(file), text);
    return this.path(file);
  }

  /** Returns the standard output. A failure throws, with everything that was printed. */
  run(command: string, args: string[], env: NodeJS.ProcessEnv = {}): string {
    const { status, error, stdout, stderr } = spawnSync(command, args, {
      cwd: this.folder,
      env: { ...process.env, NODE_PATH: "", ...env },
      encoding: "utf8",
      maxBuffer: Infinity,
    });
    if (status === 0) return stdout;
    throw error ?? new Error(`${[command, ...args].join(" ")} failed:\n${stdout}\n${stderr}`);
  }

  node(...args: string[]): string {
    return this.run(process.execPath, args);
  }

  /** On Windows, `npm` itself would need a shell. */
  npm(...args: string[]): string {
    return this.node(process.env.npm_execpath!, ...args);
  }

  /** Runs the installed command line. */
  seamline(args: string[], env?: NodeJS.ProcessEnv): string {
    return this.run(process.execPath, ["node_modules/seamline/dist/cli/main.js", ...args], env);
  }
}
