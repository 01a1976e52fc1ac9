import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { HeadConfig } from "../../lib/models/head-metadata";
import { StandInHub } from "./hub";

export interface ModelSandbox {
  hub: StandInHub;
  /** An empty folder. */
  folder: string;
  cacheDir: string;
}

/** Gives each test of a file a fresh folder and cache, and points the hub's variables at a stand-in. */
export function useModelSandbox(): ModelSandbox {
  const sandbox = {} as ModelSandbox;
  const environment = { ...process.env };
  beforeAll(async () => {
    sandbox.hub = await StandInHub.start();
  });
  beforeEach(() => {
    sandbox.hub.reset();
    sandbox.folder = mkdtempSync(join(tmpdir(), "seamline-"));
    sandbox.cacheDir = join(sandbox.folder, "cache");
    for (const name of Object.keys(process.env)) if (name.startsWith("HF_")) delete process.env[name];
    Object.assign(process.env, { HF_ENDPOINT: sandbox.hub.endpoint, SEAMLINE_CACHE: sandbox.cacheDir });
  });
  afterEach(() => {
    jest.restoreAllMocks();
    rmSync(sandbox.folder, { recursive: true, force: true });
  });
  afterAll(async () => {
    process.env = environment;
    await sandbox.hub.close();
  });
  return sandbox;
}

/** The paths of the files under a folder whose names match. */
export function filesUnder(folder: string, pattern: RegExp): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap(({ name }) => {
    const path = join(folder, name);
    if (statSync(path).isDirectory()) return filesUnder(path, pattern);
    return pattern.test(name) ? [path] : [];
  });
}

/** Matches a `SeamlineError`. */
export function failure(code: string, message: RegExp): object {
  return { name: "SeamlineError", code, message: expect.stringMatching(message) };
}

/** An error as Node's file system throws it. */
export function systemError(code: string): Error {
  return Object.assign(new Error(`${code}: refused, write`), { code, syscall: "write" });
}

export function headConfigOf(gguf: string): HeadConfig {
  const bytes = readFileSync(gguf);
  // The key is followed by the value's type (4 bytes) and length (8 bytes).
  const start = bytes.indexOf("seamline.config") + "seamline.config".length + 12;
  return JSON.parse(bytes.toString("utf8", start, start + bytes.readUInt32LE(start - 8))) as HeadConfig;
}
