// These names become paths in the cache, so none may climb out of it.
const PART = /^\w(?:[\w.-]{0,126}\w)?$/;

export function isPlainFileName(name: string): boolean {
  return PART.test(name);
}

export function isRepositoryName(name: string): boolean {
  const parts = name.split("/");
  return parts.length === 2 && parts.every(isPlainFileName);
}

export function isCommit(revision: string | undefined): revision is string {
  return /^[0-9a-f]{40}$/.test(revision ?? "");
}
