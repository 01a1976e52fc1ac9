import { SemanticChunker } from "@chonkiejs/core";
import { pipeline } from "@huggingface/transformers";

/** Small batches of texts of a size waste least on padding, which is this chunker's best case. */
const BATCH = 8;

/** @chonkiejs/core's semantic chunker on MiniLM q8, as a function from a text to its cuts. */
export async function loadChonkie(threads) {
  const extract = await pipeline("feature-extraction", "Xenova/all-MiniLM-L6-v2", {
    dtype: "q8",
    session_options: { intraOpNumThreads: threads, interOpNumThreads: 1 },
  });
  async function embeddings(texts) {
    const order = texts.map((_, index) => index).sort((a, b) => texts[a].length - texts[b].length);
    const vectors = [];
    while (order.length > 0) {
      const batch = order.splice(0, BATCH);
      const output = await extract(
        batch.map((index) => texts[index]),
        { pooling: "mean", normalize: true },
      );
      output.tolist().forEach((vector, i) => (vectors[batch[i]] = vector));
    }
    return vectors;
  }
  const chunker = await SemanticChunker.create({ embeddings });
  return async (text) => (await chunker.chunk(text)).slice(1).map(({ startIndex }) => startIndex);
}
