// A stand-in for the Hugging Face hub on loopback. As there, weights redirect to storage on another origin,
// and small files to another path.
import { createHash } from "node:crypto";
import { once } from "node:events";
import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type Server,
  type ServerResponse,
} from "node:http";
import type { AddressInfo } from "node:net";
import { adapterFiles, adapterTensors, baseFiles, type Files } from "./checkpoint";

export const QWEN2 = "Qwen/Qwen2-0.5B-Instruct";
export const JINA = {
  simple: "jinaai/text-seg-lm-qwen2-0.5b",
  topic: "jinaai/text-seg-lm-qwen2-0.5b-cot-topic-chunking",
  summary: "jinaai/text-seg-lm-qwen2-0.5b-summary-chunking",
};

export interface Visit {
  server: "hub" | "storage";
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
}

/** Answers in place of a server. `bytes` is the whole file that was asked for; `serve` answers properly. */
export type Fault = (response: ServerResponse, bytes: Buffer, serve: () => void) => void;

export class StandInHub {
  repositories: Record<string, Files> = {};
  visits: Visit[] = [];
  /** Takes every request to the hub. */
  hubFault?: Fault;
  /** Each download from storage takes the next of these, while they last. */
  storageFaults: Fault[] = [];

  private readonly hub = createServer((request, response) => this.answer("hub", request, response));
  private readonly storage = createServer((request, response) => this.answer("storage", request, response));

  static async start(): Promise<StandInHub> {
    const standIn = new StandInHub();
    for (const server of [standIn.hub, standIn.storage])
      await once(server.listen(0, "127.0.0.1"), "listening");
    standIn.reset();
    return standIn;
  }

  /** For `HF_ENDPOINT`. */
  get endpoint(): string {
    return originOf(this.hub);
  }

  /** The requests for weights' bytes. */
  get downloads(): Visit[] {
    return this.visits.filter(({ server }) => server === "storage");
  }

  /** Back to no faults, and random weights under the names of Qwen2's and Jina's repositories. */
  reset(): void {
    const adapters = Object.values(JINA).map((name, seed) => [name, adapterFiles({}, adapterTensors(seed))]);
    this.repositories = { [QWEN2]: baseFiles(), ...Object.fromEntries(adapters) };
    this.visits = [];
    this.hubFault = undefined;
    this.storageFaults = [];
  }

  async close(): Promise<void> {
    for (const server of [this.hub, this.storage]) {
      server.closeAllConnections();
      await once(server.close(), "close");
    }
  }

  private answer(server: Visit["server"], request: IncomingMessage, response: ServerResponse): void {
    const { method = "", url: path = "", headers } = request;
    this.visits.push({ server, method, path, headers });
    const [, moved, repository, revision, name] =
      /^(\/moved)?\/([^/]+\/[^/]+)\/resolve\/(\w+)\/(.+)$/.exec(path) ?? [];
    const files = this.repositories[repository];
    const bytes = files?.[name];

    const serve = () => {
      if (!files) return void response.writeHead(401).end();
      if (!bytes) return void response.writeHead(404, { "x-error-code": "EntryNotFound" }).end();
      if (server === "storage" || moved) return sendRange(response, bytes, headers.range);
      const isLarge = name.endsWith(".safetensors");
      const hash = isLarge ? createHash("sha256") : createHash("sha1").update(`blob ${bytes.length}\0`);
      const commit = createHash("sha1")
        .update(Buffer.concat(Object.values(files)))
        .digest("hex");
      response.writeHead(isLarge ? 302 : 307, {
        location: isLarge ? originOf(this.storage) + path : `/moved${path}`,
        "x-repo-commit": revision === "main" ? commit : revision,
        "x-linked-etag": `"${hash.update(bytes).digest("hex")}"`,
        ...(isLarge && { "x-linked-size": bytes.length }),
      });
      response.end();
    };
    const fault = server === "hub" ? this.hubFault : this.storageFaults.shift();
    if (fault) fault(response, bytes, serve);
    else serve();
  }
}

function sendRange(response: ServerResponse, bytes: Buffer, range: string | undefined): void {
  const start = Number(/^bytes=(\d+)-$/.exec(range ?? "")?.[1] ?? 0);
  if (range) response.setHeader("content-range", `bytes ${start}-${bytes.length - 1}/${bytes.length}`);
  response
    .writeHead(range ? 206 : 200, { "content-length": bytes.length - start })
    .end(bytes.subarray(start));
}

function originOf(server: Server): string {
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
