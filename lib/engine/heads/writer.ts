import type { Model } from "../addon";

/** Decoding is a coroutine: it yields tokens for the model to read, and gets back the logits that follow them. */
export type Decoding<Result = void> = Generator<number[], Result, Float32Array>;

/** Writes one reply. Text that is already decided waits, and goes to the model in one batch. */
export class Writer {
  /** Tokens of the reply so far. */
  written = 0;
  private readonly decoder = new TextDecoder();
  private logits?: Float32Array;

  constructor(
    readonly model: Pick<Model, "tokenize" | "piece" | "endToken">,
    private unread: number[],
    /** The room for the reply. The scheduler ends a decoding that passes it. */
    readonly limit: number,
  ) {}

  tokenize(text: string): number[] {
    return Array.from(this.model.tokenize(text));
  }

  append(tokens: readonly number[]): void {
    this.unread.push(...tokens);
    this.written += tokens.length;
  }

  write(...pieces: string[]): void {
    for (const piece of pieces) this.append(this.tokenize(piece));
  }

  *nextLogits(): Decoding<Float32Array> {
    if (this.unread.length > 0 || !this.logits) this.logits = yield this.unread.splice(0);
    return this.logits;
  }

  /** The likeliest next token, which the caller may append, and its text. */
  *likeliest(): Decoding<{ token: number; text: string }> {
    const logits = yield* this.nextLogits();
    let token = 0;
    for (let other = 1; other < logits.length; other++) if (logits[other] > logits[token]) token = other;
    return { token, text: this.decoder.decode(this.model.piece(token), { stream: true }) };
  }
}
