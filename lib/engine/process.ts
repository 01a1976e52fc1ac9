import { fork } from "node:child_process";
import type { Socket } from "node:net";
import { packagePath } from "../paths";
import type { Reply, Request } from "./protocol";

/** The caller's end of the link to one engine process. */
export interface EngineProcess {
  send(request: Request): void;
  /** Whether the process keeps its parent's event loop alive. */
  hold(held: boolean): void;
  /** Resolves once the process has gone. */
  stop(): Promise<void>;
}

const KEPT_STDERR_CHARS = 2000;

/** `onExit` is called once, with the reason, however the process ends. */
export function startProcess(onReply: (reply: Reply) => void, onExit: (reason: string) => void): EngineProcess {
  const child = fork(packagePath("dist", "engine", "main.js"), {
    // The caller's flags and preloaded modules (a debugger, a tracer, a loader) are not meant for the engine.
    execArgv: [],
    env: { ...process.env, NODE_OPTIONS: "", GGML_NO_BACKTRACE: "1" },
    serialization: "advanced",
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  const stderr = child.stderr as Socket | undefined;
  let lastWords = "";
  stderr?.setEncoding("utf8").on("data", (text: string) => {
    lastWords = (lastWords + text).slice(-KEPT_STDERR_CHARS);
  });
  child.on("message", onReply);

  const ended = new Promise<string>((resolve) => {
    child.on("error", (error) => resolve(error.message));
    child.on("close", (code, signal) => resolve(`${signal ?? `exit code ${code}`} ${lastWords}`.trim()));
  }).then(onExit);

  const hold = (held: boolean) => {
    for (const handle of [child, child.channel, stderr]) handle?.[held ? "ref" : "unref"]();
  };
  return {
    // A send fails only if the process has died, which onExit reports.
    send: (request) => child.send?.(request, () => {}),
    hold,
    stop() {
      hold(true);
      child.kill("SIGKILL");
      return ended;
    },
  };
}
