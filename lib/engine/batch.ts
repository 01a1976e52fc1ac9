import type { ModelOptions } from "./addon";

export type Shape = Pick<ModelOptions, "encoder" | "contextTokens" | "batchTokens" | "sequences">;

/** The tokens of several sequences, laid end to end for one call to the model. */
export class Batch {
  private readonly tokens: number[] = [];
  private readonly positions: number[] = [];
  private readonly sequences: number[] = [];

  get size(): number {
    return this.tokens.length;
  }

  add(sequence: number, firstPosition: number, tokens: readonly number[]): void {
    tokens.forEach((token, index) => {
      this.tokens.push(token);
      this.positions.push(firstPosition + index);
      this.sequences.push(sequence);
    });
  }

  arrays(): [Int32Array, Int32Array, Int32Array] {
    return [Int32Array.from(this.tokens), Int32Array.from(this.positions), Int32Array.from(this.sequences)];
  }
}

/** Shortens the longest units, all to one length, until together they fit. Each keeps a token. */
export function trimToFit(units: number[][], budget: number): number[][] {
  const total = (limit: number) => units.reduce((sum, unit) => sum + Math.min(unit.length, limit), 0);
  let limit = units.reduce((longest, unit) => Math.max(longest, unit.length), 1);
  while (limit > 1 && total(limit) > budget) limit--;
  return units.map((unit) => unit.slice(0, limit));
}
