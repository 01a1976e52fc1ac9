import type { HeadConfig } from "../../models/head-metadata";
import type { Model } from "../addon";
import { Batch, trimToFit, type Shape } from "../batch";
import type { Head, HeadWindow, Methods } from "../protocol";
import { schedule, type Job, type Worker } from "../scheduler";
import { decodeFreely } from "./free";
import { decodeGuided } from "./guided";
import { promptPieces } from "./reply";
import { Writer, type Decoding } from "./writer";

type HeadJob = Job<Head, Methods["heads"]["result"]>;

/** A window on its way through the model. */
interface Slot {
  job: HeadJob;
  writer: Writer;
  decoding: Decoding;
  /** Tokens that the decoding has yielded and the model has yet to read. */
  unread: number[];
  position: number;
  /** The cache cells that it may come to hold. */
  cells: number;
}

/** This sequence holds the prompt's prefix, which every other one shares. */
const PREFIX_SEQUENCE = 0;
const LEAST_REPLY_TOKENS = 256;

/** Runs a head model. Windows from all documents and callers share its batches, the oldest first. */
export class HeadRunner implements Worker {
  readonly windowsAtOnce: number;
  private readonly waiting: { window: HeadWindow; job: HeadJob; slot?: Slot }[] = [];
  /** By sequence, oldest first. */
  private readonly running = new Map<number, Slot>();
  private readonly prefixLength: number;
  private readonly suffix: number[];
  private readonly cells: number;

  static shape({ windowChars }: { windowChars: number }, onGpu: boolean, windows = onGpu ? 32 : 4): Shape {
    // A typical window with its context and the room for its reply: about half a token for each character.
    const contextTokens = Math.ceil(Math.max(4, windows) * Math.max(windowChars / 2, 1024));
    // A window's few decisions each wait for a batch. On a CPU, small batches cost no speed and bring them sooner.
    return { encoder: false, contextTokens, batchTokens: onGpu ? 2048 : 128, sequences: windows + 1 };
  }

  constructor(
    private readonly model: Model,
    private readonly config: HeadConfig,
    private readonly shape: Shape,
  ) {
    const pieces = promptPieces(config.prompt, []);
    const prefix = Array.from(model.tokenize(pieces.prefix));
    this.windowsAtOnce = shape.sequences - 1;
    this.prefixLength = prefix.length;
    this.suffix = Array.from(model.tokenize(pieces.suffix));
    this.cells = shape.contextTokens - prefix.length;
    for (let start = 0; start < prefix.length; start += shape.batchTokens) {
      const batch = new Batch();
      batch.add(PREFIX_SEQUENCE, start, prefix.slice(start, start + shape.batchTokens));
      model.decode(...batch.arrays(), new Int32Array());
    }
  }

  add(window: HeadWindow, job: HeadJob): void {
    this.waiting.push({ window, job });
    schedule(this);
  }

  step(): boolean {
    for (const [sequence, { job }] of this.running) if (job.cancelled) this.release(sequence);
    this.admit();
    try {
      this.runBatch();
    } catch (error) {
      for (const sequence of this.running.keys()) this.release(sequence).job.fail(error);
    }
    return this.running.size + this.waiting.length > 0;
  }

  private admit(): void {
    while (this.waiting.length > 0 && this.running.size < this.windowsAtOnce) {
      const [next] = this.waiting;
      try {
        if (!next.job.cancelled && !this.tryStart((next.slot ??= this.prepare(next.window, next.job))))
          return;
      } catch (error) {
        next.job.fail(error);
      }
      this.waiting.shift();
    }
  }

  private tryStart(slot: Slot): boolean {
    const taken = [...this.running.values()].reduce((sum, { cells }) => sum + cells, 0);
    if (taken > 0 && taken + slot.cells > this.cells) return false;
    let sequence = PREFIX_SEQUENCE + 1;
    while (this.running.has(sequence)) sequence++;
    this.model.copySequence(PREFIX_SEQUENCE, sequence);
    this.running.set(sequence, slot);
    this.advance(sequence, slot, new Float32Array());
    return true;
  }

  private prepare(window: HeadWindow, job: HeadJob): Slot {
    const { units, choices } = window;
    const { config, model } = this;
    const pieces = promptPieces(config.prompt, units).units.map((piece) => Array.from(model.tokenize(piece)));
    // The same on every device, so that dense scripts are trimmed alike.
    const mostTokens = Math.max(config.windowChars / 2, 1024);
    const prompt = [...trimToFit(pieces, 2 * mostTokens).flat(), ...this.suffix];
    const replyShare = config.format === "simple" ? 0.25 : 0.75;
    const writer = new Writer(
      model,
      prompt,
      Math.max(LEAST_REPLY_TOKENS, Math.floor(prompt.length * replyShare)),
    );
    const emit = (head: Head) => job.emit(head);
    const decoding = choices ? decodeGuided(writer, config, window, emit) : decodeFreely(writer, emit);
    return {
      job,
      writer,
      decoding,
      unread: [],
      position: this.prefixLength,
      cells: prompt.length + writer.limit,
    };
  }

  private runBatch(): void {
    const batch = new Batch();
    const asking: { sequence: number; slot: Slot; row: number }[] = [];
    for (const [sequence, slot] of this.running) {
      const tokens = slot.unread.splice(0, this.shape.batchTokens - batch.size);
      batch.add(sequence, slot.position, tokens);
      slot.position += tokens.length;
      if (slot.unread.length === 0) asking.push({ sequence, slot, row: batch.size - 1 });
    }
    if (batch.size === 0) return;
    const logits = this.model.decode(
      ...batch.arrays(),
      Int32Array.from(asking, ({ row }) => row),
    );
    asking.forEach(({ sequence, slot }, index) => this.advance(sequence, slot, logits[index]));
  }

  private advance(sequence: number, slot: Slot, logits: Float32Array): void {
    const next = slot.decoding.next(logits);
    const { written, limit } = slot.writer;
    if (next.done || written > limit) this.release(sequence).job.finish();
    else slot.unread = next.value;
  }

  private release(sequence: number): Slot {
    const slot = this.running.get(sequence) as Slot;
    this.running.delete(sequence);
    this.model.clearSequence(sequence);
    return slot;
  }
}
