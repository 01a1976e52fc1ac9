interface Window {
  /** Calls `onSegment` with each segment as it is found. One call at a time. */
  split(text: string, onSegment: (segment: import("seamline").Segment) => void): Promise<void>;
}
