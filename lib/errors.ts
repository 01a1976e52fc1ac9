export type ErrorCode =
  | "MODEL_NOT_FOUND"
  | "MODEL_INVALID"
  | "MODEL_UNSUPPORTED"
  | "DOWNLOAD_FAILED"
  | "OFFLINE"
  | "CACHE_UNWRITABLE"
  | "ADDON_UNAVAILABLE"
  | "DEVICE_UNAVAILABLE"
  | "ENGINE_FAILED"
  | "CLOSED";

/** Any failure but a wrong argument or an abort. `code` is stable; the message ends with a remedy. */
export class SeamlineError extends Error {
  override readonly name = "SeamlineError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: { cause?: unknown },
  ) {
    super(message, options);
  }
}

export function messageOf(error: unknown): string {
  return (error as Partial<Error> | undefined)?.message ?? String(error);
}
