import type { Reply, Request } from "./protocol";

/** What it takes to start an engine process, in Node or in Electron. */
export interface Launch {
  script: string;
  env: NodeJS.ProcessEnv;
  onReply: (reply: Reply) => void;
  onStderr: (text: string) => void;
  /** Called once, however the process ends. */
  onExit: (status: string) => void;
}

/** The caller's end of the link to one engine process. */
export interface EngineProcess {
  send(request: Request): void;
  /** Whether the process keeps its parent's event loop alive. */
  hold(held: boolean): void;
  /** Resolves once the process has gone. */
  stop(): Promise<void>;
}
