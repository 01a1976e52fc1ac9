/** Beyond this, each test costs more than precision is worth. */
const EXACT_UP_TO = 8192;

/**
 * The greatest amount up to `most` that `allows`, or 0. It tries small amounts first, since they are cheap to test.
 * Token counts don't always rise with length, so a greater one may exist; but a result above 0 did pass.
 */
export function greatestAllowed(most: number, allows: (amount: number) => boolean): number {
  let good = 0;
  let bad = most + 1;
  while (bad - good > 1 && (bad > most || good < EXACT_UP_TO || bad - good > good / 4)) {
    const amount = bad > most ? Math.min(most, 2 * good + 16) : (good + bad) >>> 1;
    if (allows(amount)) good = amount;
    else bad = amount;
  }
  return good;
}
