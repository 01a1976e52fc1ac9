import { SeamlineError } from "../errors";
import type { ConversionJob } from "../models/convert/job";
import type { OnProgress } from "../progress";
import { startProcess, type EngineProcess } from "./process";
import type { EngineReport, Method, Methods, Reply, Request } from "./protocol";

export type { EngineReport };

export interface CallOptions<M extends Method> {
  signal?: AbortSignal;
  /** After a crash the call runs again, and its events come again. */
  onEvent?: (event: Methods[M]["event"]) => void;
}

interface Call {
  request: Request;
  sent: boolean;
  /** It was in flight at a crash. */
  suspect: boolean;
  onEvent?: (event: never) => void;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** Makes calls on an engine process, which it starts on need, replaces after a crash and ends when idle. */
export class Engine {
  private process?: EngineProcess;
  private readonly calls = new Map<number, Call>();
  private nextId = 0;
  private idleTimer?: NodeJS.Timeout;

  constructor(private readonly idleTimeout = Infinity) {}

  async call<M extends Method>(
    method: M,
    input: Methods[M]["input"],
    { signal, onEvent }: CallOptions<M> = {},
  ): Promise<Methods[M]["result"]> {
    signal?.throwIfAborted();
    const id = this.nextId++;
    const abort = () => this.cancel(id, signal?.reason);
    signal?.addEventListener("abort", abort);
    try {
      return await new Promise((resolve, reject) => {
        const call = {
          request: { id, method, input },
          sent: false,
          suspect: false,
          onEvent,
          resolve,
          reject,
        };
        this.calls.set(id, call);
        if (!this.isolating) this.send(call);
      });
    } finally {
      signal?.removeEventListener("abort", abort);
    }
  }

  /** Ends the process. Call it with nothing in flight; a later call starts another. */
  async stop(): Promise<void> {
    clearTimeout(this.idleTimer);
    const { process } = this;
    this.process = undefined;
    await process?.stop();
  }

  /** Suspects are older than any other call, so they come first. */
  private get isolating(): boolean {
    return this.calls.values().next().value?.suspect ?? false;
  }

  private send(call: Call): void {
    clearTimeout(this.idleTimer);
    const process = (this.process ??= this.start());
    call.sent = true;
    process.hold(true);
    process.send(call.request);
  }

  private start(): EngineProcess {
    const process = startProcess(
      (reply) => this.receive(reply),
      (reason) => this.process === process && this.recover(reason),
    );
    return process;
  }

  private receive(reply: Reply): void {
    const call = this.calls.get(reply.id);
    if (!call) return;
    if ("event" in reply) {
      try {
        call.onEvent?.(reply.event as never);
      } catch (error) {
        this.cancel(reply.id, error);
      }
      return;
    }
    if ("error" in reply) call.reject(new SeamlineError(reply.error.code, reply.error.message));
    else call.resolve(reply.result);
    this.remove(call);
  }

  private cancel(id: number, reason: unknown): void {
    const call = this.calls.get(id);
    if (!call) return;
    if (call.sent) this.process?.send({ id, method: "cancel" });
    call.reject(reason);
    this.remove(call);
  }

  private remove(call: Call): void {
    this.calls.delete(call.request.id);
    if (call.suspect) this.sendWaiting();
    if (this.calls.size > 0) return;
    this.process?.hold(false);
    if (this.idleTimeout < Infinity)
      this.idleTimer = setTimeout(() => void this.stop(), this.idleTimeout).unref();
  }

  /** Suspects run again one at a time, so an input that always crashes the engine fails alone. */
  private sendWaiting(): void {
    for (const call of this.calls.values()) {
      if (!call.sent) this.send(call);
      if (call.suspect) return;
    }
  }

  private recover(reason: string): void {
    this.process = undefined;
    const inFlight = [...this.calls.values()].filter((call) => call.sent);
    const culprit = inFlight.find((call) => call.suspect);
    if (culprit) {
      const remedy = "Check the free memory, and run `seamline doctor`.";
      culprit.reject(
        new SeamlineError("ENGINE_FAILED", `The engine process ended twice (${reason}). ${remedy}`),
      );
      return this.remove(culprit);
    }
    for (const call of inFlight) Object.assign(call, { sent: false, suspect: true });
    this.sendWaiting();
  }
}

async function callOnce<M extends Method>(method: M, input: Methods[M]["input"], options?: CallOptions<M>) {
  const engine = new Engine();
  try {
    return await engine.call(method, input, options);
  } finally {
    await engine.stop();
  }
}

export function describeEngine(): Promise<EngineReport> {
  return callOnce("describe", undefined);
}

/** Converts in a process of its own, which holds up no other work and gives its memory back. */
export function convertInEngine(
  job: ConversionJob,
  { signal, onProgress }: { signal?: AbortSignal; onProgress?: OnProgress } = {},
): Promise<void> {
  return callOnce("convert", job, { signal, onEvent: onProgress });
}
