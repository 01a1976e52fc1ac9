import { messageOf, SeamlineError } from "../errors";

/** `problem` continues a sentence that starts with the path. */
export function invalidFile(path: string, problem: string): SeamlineError {
  return new SeamlineError(
    "MODEL_INVALID",
    `${path} ${problem}. Replace it with a whole copy of the right file, or choose another model.`,
  );
}

export function unsupportedFeature(path: string, feature: string, remedy: string): SeamlineError {
  return new SeamlineError(
    "MODEL_UNSUPPORTED",
    `${path} uses ${feature}, which Seamline cannot convert. ${remedy}`,
  );
}

export function unreadableFile(path: string, cause: unknown): SeamlineError {
  return new SeamlineError(
    "MODEL_NOT_FOUND",
    `Cannot read ${path} (${messageOf(cause)}). Check the path and its permissions.`,
    { cause },
  );
}

/** Explains the file system's refusal to write `path`. Any other error comes back as it is. */
export function explainWriteError(path: string, error: unknown): unknown {
  const { code, syscall } = (error ?? {}) as NodeJS.ErrnoException;
  if (syscall === undefined) return error;
  const remedy =
    code === "ENOSPC" || code === "EDQUOT"
      ? "The disk is full: free some space, or choose another folder"
      : "Choose a folder that you can write to";
  return new SeamlineError(
    "CACHE_UNWRITABLE",
    `Cannot write ${path} (${messageOf(error)}). ${remedy}; cacheDir or SEAMLINE_CACHE moves the cache.`,
    { cause: error },
  );
}
