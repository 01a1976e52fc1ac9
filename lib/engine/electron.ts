import { createRequire } from "node:module";
import { messageOf } from "../errors";
import type { EngineProcess, Launch } from "./launch";
import type { Reply, Request } from "./protocol";

/** The part of Electron that Seamline uses. A release test checks it against Electron's own declarations. */
export interface Electron {
  app: { whenReady(): Promise<void> };
  utilityProcess: {
    fork(
      script: string,
      args: string[],
      options: { env: NodeJS.ProcessEnv; serviceName: string; stdio: ("ignore" | "pipe")[] },
    ): UtilityProcess;
  };
}

interface UtilityProcess {
  stderr: NodeJS.ReadableStream | null;
  on(event: "spawn", listener: () => void): unknown;
  on(event: "message", listener: (reply: Reply) => void): unknown;
  on(event: "error", listener: (type: string, location: string) => void): unknown;
  on(event: "exit", listener: (code: number) => void): unknown;
  postMessage(request: Request): void;
  kill(): boolean;
}

/** `process`, with what Electron adds to it. */
export interface ElectronProcess {
  type?: string;
  /** Only in a utility process. */
  parentPort?: {
    on(event: "message", listener: (event: { data: Request }) => void): unknown;
    postMessage(reply: Reply): void;
  } | null;
}

/** Undefined in Node, and in those of Electron's processes that start children as Node does. */
export function electronRole(): "main" | "renderer" | undefined {
  const { type } = process as ElectronProcess;
  if (!process.versions.electron || !type || type === "utility") return undefined;
  return type === "browser" ? "main" : "renderer";
}

/** Unlike a child process, a utility process works in an app whose runAsNode fuse is off. */
export function startUtilityProcess({ script, env, onReply, onStderr, onExit }: Launch): EngineProcess {
  // Not an import, which bundlers would try to resolve in every project.
  const { app, utilityProcess } = createRequire(script)("electron") as Electron;
  const waiting: Request[] = [];
  let running: UtilityProcess | undefined;
  let stopped = false;

  const run = (end: (status: string) => void) => {
    const stdio: ("ignore" | "pipe")[] = ["ignore", "ignore", "pipe"];
    const child = utilityProcess.fork(script, [], { env, serviceName: "Seamline", stdio });
    child.stderr?.setEncoding("utf8").on("data", onStderr);
    child.on("message", onReply);
    child.on("error", (type, location) => onStderr(`${type} in ${location}`));
    child.on("exit", (code) => end(`exit code ${code}`));
    // Until this event, kill() does nothing.
    child.on("spawn", () => {
      running = child;
      if (stopped) child.kill();
      else for (const request of waiting.splice(0)) child.postMessage(request);
    });
  };
  let endUnstarted: (() => void) | undefined;
  const ended = new Promise<string>((end) => {
    endUnstarted = () => end("stopped");
    app
      .whenReady()
      .then(() => {
        endUnstarted = undefined;
        if (!stopped) run(end);
      })
      .catch((error) => end(messageOf(error)));
  }).then(onExit);

  return {
    send: (request) => (running ? running.postMessage(request) : waiting.push(request)),
    // An app lives until it quits, whatever its event loop holds, and its utility processes end with it.
    hold() {},
    stop() {
      stopped = true;
      endUnstarted?.();
      running?.kill();
      return ended;
    },
  };
}
