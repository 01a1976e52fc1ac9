export interface Progress {
  /** `download` counts bytes, `convert` tensors and `segment` characters. */
  phase: "download" | "convert" | "segment";
  done: number;
  /** Unknown while a stream is still arriving. */
  total: number | undefined;
}

export type OnProgress = (progress: Progress) => void;
