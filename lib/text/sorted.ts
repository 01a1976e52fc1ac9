/** The first index below `length` at which `reached` holds, or `length`. It must hold from there on. */
export function firstIndex(length: number, reached: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (reached(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export function firstAtLeast(rising: ArrayLike<number>, value: number): number {
  return firstIndex(rising.length, (index) => rising[index] >= value);
}
