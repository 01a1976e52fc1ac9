/** Where each run of `size` symbols occurs. Hashes may collide, so a position is a hint to be checked. */
export class GramIndex {
  private readonly shift: number;
  private readonly bucketStarts: Int32Array;
  private readonly positions: Int32Array;

  constructor(
    symbols: Int32Array,
    readonly size: number,
  ) {
    const count = Math.max(0, symbols.length - size + 1);
    // A few grams to a bucket keep the table small enough for the CPU's cache.
    this.shift = Math.clz32(Math.max(count >> 2, 4096));
    const starts = new Int32Array(2 ** (32 - this.shift) + 1);
    const positions = new Int32Array(count);

    for (let at = 0; at < count; at++) starts[this.bucketOf(symbols, at)]++;
    for (let bucket = 1; bucket < starts.length; bucket++) starts[bucket] += starts[bucket - 1];
    for (let at = count - 1; at >= 0; at--) positions[--starts[this.bucketOf(symbols, at)]] = at;
    this.bucketStarts = starts;
    this.positions = positions;
  }

  /** The rising positions of the gram that starts at `symbols[at]`. */
  find(symbols: Int32Array, at: number): Int32Array {
    const bucket = this.bucketOf(symbols, at);
    return this.positions.subarray(this.bucketStarts[bucket], this.bucketStarts[bucket + 1]);
  }

  private bucketOf(symbols: Int32Array, at: number): number {
    let hash = 0;
    for (let i = at; i < at + this.size; i++) hash = Math.imul(hash ^ symbols[i], 0x9e3779b1);
    return hash >>> this.shift;
  }
}
