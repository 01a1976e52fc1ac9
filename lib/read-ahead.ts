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
