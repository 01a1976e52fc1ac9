/** A request's link to its caller. */
export interface Job<Event, Result> {
  /** Once true, the job is dropped without a reply. */
  readonly cancelled: boolean;
  emit(event: Event): void;
  finish(result: Result): void;
  fail(error: unknown): void;
}

export interface Worker {
  /** Runs one batch, and says whether work is left. Never throws: a failure goes to the batch's jobs. */
  step(): boolean;
}

const busy = new Set<Worker>();

/** Steps each worker in turn until it is idle. Between batches, new requests and cancellations come in. */
export function schedule(worker: Worker): void {
  if (busy.size === 0) setImmediate(turn);
  busy.add(worker);
}

function turn(): void {
  for (const worker of busy) if (!worker.step()) busy.delete(worker);
  if (busy.size > 0) setImmediate(turn);
}
