import { messageOf } from "../../errors";
import { downloadFailed, PassingFailure } from "./failure";
import { httpUrl, hubSettings } from "./settings";

export interface HubFile {
  repository: string;
  revision: string;
  name: string;
}

export interface HubRequest {
  file: HubFile;
  method: "HEAD" | "GET";
  headers?: Record<string, string>;
  signal: AbortSignal | undefined;
}

export interface HubReply {
  status: number;
  /** Of the first response along the redirects that has this header. */
  firstHeader(name: string): string | undefined;
  /** Of the last response. */
  headers: Headers;
  body: AsyncIterable<Uint8Array>;
}

const MAX_REDIRECTS = 10;

export function describe({ repository, name }: HubFile): string {
  return `${name} of ${repository}`;
}

/**
 * Asks the hub for a file, and hands `use` a reply that is no web page, refusal or server fault.
 * The connection lasts until `use` ends.
 */
export async function request<T>(options: HubRequest, use: (reply: HubReply) => Promise<T> | T): Promise<T> {
  const { file, method, signal } = options;
  const { endpoint, token, timeoutMs } = hubSettings(describe(file));
  let url = new URL(`${file.repository}/resolve/${file.revision}/${file.name}`, endpoint);

  signal?.throwIfAborted();
  const connection = new AbortController();
  const stop = () => connection.abort();
  signal?.addEventListener("abort", stop);
  const silence = setTimeout(
    () => connection.abort(new Error(`silent for ${timeoutMs / 1000} s`)),
    timeoutMs,
  );
  const lost = (error: unknown): never => {
    const reason = messageOf((error as Error).cause ?? error) || messageOf(error);
    throw new PassingFailure(`the connection to ${url.host} failed (${reason})`);
  };
  async function* read(response: Response): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of response.body ?? []) {
        silence.refresh();
        yield chunk;
      }
    } catch (error) {
      lost(error);
    }
  }

  try {
    const trail: Headers[] = [];
    let authorization = token ? { authorization: `Bearer ${token}` } : undefined;
    while (trail.length <= MAX_REDIRECTS) {
      const headers = { "accept-encoding": "identity", ...options.headers, ...authorization };
      const response = await fetch(url, {
        method,
        headers,
        redirect: "manual",
        signal: connection.signal,
      }).catch(lost);
      trail.push(response.headers);
      const next = redirectTarget(response, url);
      const leavesHub = next?.origin !== endpoint.origin;
      // The hub describes a large file in the redirect to its storage, which a HEAD need not follow.
      if (!next || (method === "HEAD" && leavesHub && response.headers.has("x-linked-size"))) {
        if (!next) refuseUnusable(response, url, file);
        const firstHeader = (name: string) => trail.find((step) => step.has(name))?.get(name) ?? undefined;
        return await use({
          status: next ? 200 : response.status,
          firstHeader,
          headers: response.headers,
          body: read(response),
        });
      }
      await response.body?.cancel().catch(lost);
      if (leavesHub) authorization = undefined;
      url = next;
    }
    throw downloadFailed(describe(file), `${url.host} redirects without end`);
  } finally {
    clearTimeout(silence);
    signal?.removeEventListener("abort", stop);
    stop();
  }
}

function redirectTarget({ status, headers }: Response, from: URL): URL | undefined {
  const location = headers.get("location");
  return status >= 300 && status < 400 && location ? httpUrl(location, from) : undefined;
}

function refuseUnusable({ status, headers }: Response, url: URL, file: HubFile): void {
  const answer = `${url.host} answered ${status}`;
  if (status === 408 || status === 429 || status >= 500) throw new PassingFailure(answer);
  if (status === 401 || status === 403) {
    const remedy =
      "Check the name. If the repository is private or gated, set HF_TOKEN to a token that may read it.";
    throw downloadFailed(describe(file), answer, remedy);
  }
  // The hub marks its own "not found"; a proxy's page with that status says nothing about the file.
  if (status === 404 && headers.has("x-error-code")) return;
  if (/html/i.test(headers.get("content-type") ?? "")) {
    throw downloadFailed(describe(file), `${answer} with a web page, as a proxy or a login portal would`);
  }
  if (![200, 206, 404, 416].includes(status)) throw downloadFailed(describe(file), answer);
}
