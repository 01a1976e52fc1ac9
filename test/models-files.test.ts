import fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { SeamlineError } from "../lib/errors";
import { type OutputTensor, writeGguf } from "../lib/models/convert/gguf-writer";
import { listTensors, readValues } from "../lib/models/convert/safetensors";
import { type Codec, storedType, valueCount } from "../lib/models/convert/tensor-types";
import { safetensors, withHeader } from "./support/checkpoint";
import { failure, systemError, useModelSandbox } from "./support/model-sandbox";

const sandbox = useModelSandbox();

// The addon loads only in the engine process, and f32 needs no arithmetic.
const f32: Codec = {
  quantize: (values) => new Uint8Array(values.buffer),
  dequantize: (bytes) => new Float32Array(Uint8Array.from(bytes).buffer),
};

describe("the safetensors reader", () => {
  const whole = safetensors(
    { a: { shape: [2, 3], values: [1, 2, 3, 4, 5, 6] }, b: { shape: [1], values: [7] } },
    "F32",
  );
  const list = (bytes: Uint8Array) => {
    const path = join(sandbox.folder, "test.safetensors");
    fs.writeFileSync(path, bytes);
    return listTensors(path);
  };

  test("reads whole tensors and slices", () => {
    const tensors = list(whole);
    expect([...readValues(tensors.get("b")!, f32)]).toEqual([7]);
    expect([...readValues(tensors.get("a")!, f32, 3, 2)]).toEqual([4, 5]);
  });

  test("refuses an integer tensor only when it is read", () => {
    const tensors = list(
      withHeader({ ids: { dtype: "I64", shape: [1], data_offsets: [0, 8] } }, Buffer.alloc(8)),
    );
    expect(() => readValues(tensors.get("ids")!, f32)).toThrow(/"I64".*BF16, F16 or F32/);
  });

  test("refuses every truncation", () => {
    for (let length = 0; length < whole.length; length++)
      expect(() => list(whole.subarray(0, length))).toThrow(/cut short/);
  });

  test("gives whole tensors or a SeamlineError, whatever the bytes", () => {
    const edits = fc.array(
      fc.tuple(fc.nat(whole.length - 1), fc.oneof(fc.nat(255), fc.integer({ min: 44, max: 57 }))),
      { minLength: 1, maxLength: 3 },
    );
    const edited = edits.map((list) =>
      list.reduce((bytes, [at, byte]) => bytes.fill(byte, at, at + 1), Buffer.from(whole)),
    );
    const number = fc.oneof(fc.nat(4), fc.constantFrom(0, 4, 8, 16, -4, 0.5, 2 ** 32, 2 ** 53, 1e300));
    const numbers = fc.oneof({ arbitrary: fc.array(number, { maxLength: 3 }), weight: 5 }, fc.jsonValue());
    const entry = fc.record({
      dtype: fc.constantFrom("F32", "I8", "constructor", null),
      shape: numbers,
      data_offsets: numbers,
    });
    const header = fc.oneof(fc.dictionary(fc.string(), entry, { maxKeys: 1 }), fc.jsonValue());
    const files = fc.oneof(
      edited,
      header.map((value) => withHeader(value, Buffer.alloc(16))),
      fc.uint8Array(),
    );

    const property = fc.property(files, (bytes) => {
      try {
        for (const tensor of list(bytes).values())
          expect(readValues(tensor, f32)).toHaveLength(valueCount(tensor.shape));
      } catch (error) {
        if (!(error instanceof SeamlineError)) throw error;
        expect(error.code).toMatch(/^MODEL_(INVALID|UNSUPPORTED)$/);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });
});

describe("the GGUF writer", () => {
  const counting = (shape: number[]): OutputTensor => ({
    name: "counting",
    shape,
    type: "f32",
    values: jest.fn((start, count) => Float32Array.from({ length: count }, (_, i) => start + i)),
  });

  test("takes a large tensor in slices of whole rows", () => {
    const path = join(sandbox.folder, "test.gguf");
    const tensor = counting([3000, 1000]);
    writeGguf(path, {}, [tensor], f32);
    const slices = jest.mocked(tensor.values).mock.calls;
    expect(slices.length).toBeGreaterThan(2);
    expect(slices.flat().filter((index) => index % 1000 !== 0)).toEqual([]);
    const written = f32.dequantize(fs.readFileSync(path).subarray(-4 * 3e6), "f32");
    expect(written.every((value, i) => value === i)).toBe(true);
  });

  test("names a full disk", () => {
    jest.spyOn(fs, "writeFileSync").mockImplementation(() => {
      throw systemError("ENOSPC");
    });
    expect(() => writeGguf(join(sandbox.folder, "test.gguf"), {}, [counting([4])], f32)).toThrow(
      expect.objectContaining(failure("CACHE_UNWRITABLE", /disk is full/)),
    );
  });

  test("quantizes only rows of whole blocks", () => {
    expect([[64], [3, 64], [64, 48]].map((shape) => storedType(shape, "q4_0"))).toEqual([
      "f32",
      "q4_0",
      "f16",
    ]);
  });
});
