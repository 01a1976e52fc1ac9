import { downloadFailed } from "./failure";

export interface HubSettings {
  /** Ends with a slash. */
  endpoint: URL;
  token: string | undefined;
  /** How long the hub may stay silent. */
  timeoutMs: number;
}

const DEFAULT_TIMEOUT_SECONDS = 60;
const MAX_TIMEOUT_SECONDS = 300;

/** Checked here because `fetch` would quote a bad value, secret and all, in its error. */
export function hubSettings(subject: string): HubSettings {
  const address = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/?$/, "/");
  const endpoint = httpUrl(address);
  if (!endpoint) {
    throw downloadFailed(
      subject,
      "HF_ENDPOINT is unusable",
      "Set it to an http or https URL without credentials.",
    );
  }
  const token = process.env.HF_TOKEN?.trim() || undefined;
  if (token && /[^!-~]/.test(token)) {
    throw downloadFailed(
      subject,
      "HF_TOKEN holds characters that no token has",
      "Set it again, or unset it.",
    );
  }
  const seconds = Number(process.env.HF_HUB_DOWNLOAD_TIMEOUT);
  return {
    endpoint,
    token,
    timeoutMs: 1000 * (seconds > 0 ? Math.min(seconds, MAX_TIMEOUT_SECONDS) : DEFAULT_TIMEOUT_SECONDS),
  };
}

export function httpUrl(address: string, base?: URL): URL | undefined {
  const url = URL.canParse(address, base?.href) ? new URL(address, base) : undefined;
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url : undefined;
}
