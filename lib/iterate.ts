/**
 * Starts work on up to `limit` items of `source` ahead of the consumer, and yields the results in order.
 * A result is yielded as soon as it is ready, even while the source is stalled.
 */
export async function* readAhead<Item, Result>(
  source: AsyncIterable<Item> | Iterable<Item>,
  limit: number,
  start: (item: Item) => Result | Promise<Result>,
): AsyncGenerator<Result, void> {
  const started: Promise<Result>[] = [];
  let sourceEnded = false;
  let consumerLeft = false;
  // At most one side waits at a time: the queue is never both full and empty.
  let wake = () => {};
  const change = () => new Promise<void>((resolve) => (wake = resolve));

  const filling = (async () => {
    try {
      for await (const item of source) {
        if (consumerLeft) return;
        const result = Promise.resolve(start(item));
        // The consumer meets a failure in its turn, or has left.
        result.catch(() => {});
        started.push(result);
        wake();
        while (started.length >= limit && !consumerLeft) await change();
        if (consumerLeft) return;
      }
    } finally {
      sourceEnded = true;
      wake();
    }
  })();
  filling.catch(() => {});

  try {
    while (started.length > 0 || !sourceEnded) {
      if (started.length === 0) {
        await change();
        continue;
      }
      const result = await started[0];
      void started.shift();
      wake();
      yield result;
    }
    await filling;
  } finally {
    consumerLeft = true;
    wake();
  }
}

/** Throws the signal's reason as soon as it aborts, even while the source is stalled. */
export async function* untilAborted<Item>(
  source: AsyncIterable<Item>,
  signal: AbortSignal,
): AsyncGenerator<Item> {
  const iterator = source[Symbol.asyncIterator]();
  let interrupt: (reason: unknown) => void = () => {};
  const onAbort = () => interrupt(signal.reason);
  signal.addEventListener("abort", onAbort);
  try {
    for (;;) {
      signal.throwIfAborted();
      const next = await new Promise<IteratorResult<Item>>((resolve, reject) => {
        interrupt = reject;
        iterator.next().then(resolve, reject);
      });
      if (next.done) return;
      yield next.value;
    }
  } finally {
    signal.removeEventListener("abort", onAbort);
    // Not awaited: a stalled source would never answer.
    iterator.return?.().catch(() => {});
  }
}

export function isIterable(value: unknown): value is Iterable<unknown> | AsyncIterable<unknown> {
  return (
    typeof value === "object" && value !== null && (Symbol.iterator in value || Symbol.asyncIterator in value)
  );
}
