import { fork } from "node:child_process";
import { existsSync } from "node:fs";
import type { Socket } from "node:net";
import { SeamlineError } from "../errors";
import { packagePath, version } from "../paths";
import { electronRole, startUtilityProcess } from "./electron";
import type { EngineProcess, Launch } from "./launch";
import type { Reply } from "./protocol";

export type { EngineProcess };

const KEPT_STDERR_CHARS = 2000;

/** `onExit` is called once, with the reason, however the process ends. */
export function startProcess(
  onReply: (reply: Reply) => void,
  onExit: (reason: string) => void,
): EngineProcess {
  const role = electronRole();
  if (role === "renderer") {
    throw new SeamlineError(
      "ADDON_UNAVAILABLE",
      "Seamline's engine can't start in an Electron renderer. Call Seamline in the main process, and send the segments over IPC.",
    );
  }
  let lastWords = "";
  return (role === "main" ? startUtilityProcess : startChildProcess)({
    script: findScript(),
    // The caller's preloaded modules (a tracer, a loader) are not meant for the engine.
    env: { ...process.env, NODE_OPTIONS: "", GGML_NO_BACKTRACE: "1" },
    onReply,
    onStderr: (text) => (lastWords = (lastWords + text).slice(-KEPT_STDERR_CHARS)),
    onExit: (status) => onExit(`${status} ${lastWords}`.trim()),
  });
}

function findScript(): string {
  const script = packagePath("dist", "engine", "main.js");
  if (existsSync(script)) return script;
  const remedy = script.includes(".asar.unpacked")
    ? 'Keep it out of the archive: add "node_modules/{seamline,seamline-*,node-gyp-build}/**" to asarUnpack.'
    : `A bundle can't hold the engine and the models: install seamline@${version} in a node_modules beside the bundle or above it.`;
  throw new SeamlineError("ADDON_UNAVAILABLE", `Seamline's engine was not found at ${script}. ${remedy}`);
}

function startChildProcess({ script, env, onReply, onStderr, onExit }: Launch): EngineProcess {
  const child = fork(script, {
    // Not the caller's flags, such as a debugger's. A small young generation frees each batch's arrays promptly.
    execArgv: ["--max-semi-space-size=1"],
    // Where the executable is Electron, it must act as Node.
    env: { ...env, ELECTRON_RUN_AS_NODE: "1" },
    serialization: "advanced",
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  const stderr = child.stderr as Socket | undefined;
  stderr?.setEncoding("utf8").on("data", onStderr);
  child.on("message", onReply);

  const ended = new Promise<string>((resolve) => {
    child.on("error", (error) => resolve(error.message));
    child.on("close", (code, signal) => resolve(signal ?? `exit code ${code}`));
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
