import type { Break } from "../text/unit";

export interface Range {
  start: number;
  end: number;
}

/** A unit or a whole block, without the white space around it. */
export interface Core extends Range {
  /** The break before it. */
  opening: Break;
  /** True for a block that fits the cap, and so must not be cut. */
  solid: boolean;
  /** True if it starts in the middle of a word. */
  midWord?: boolean;
}

/** A range that fits the cap. Pieces tile the input, and a cut between any two keeps the promises. */
export interface Piece extends Range {
  opening: Break;
  midWord?: boolean;
  blank?: boolean;
  /** True if it holds a heading and the start of that heading's body. */
  opensBody?: boolean;
}
