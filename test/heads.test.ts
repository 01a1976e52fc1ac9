import { join } from "node:path";
import { Segmenter } from "../lib";
import { packagePath } from "../lib/paths";
import { parseSegments, runCli, useFolders } from "./support/cli";
import { expectPromises } from "./support/promises";
import { POST, SUBJECT_STARTS, startsOf, useSegmenter } from "./support/segmenters";

const UNCAPPED = { maxTokens: Infinity };
const folderOf = useFolders();

describe("simple", () => {
  const segmenter = useSegmenter({ model: "simple" });

  test("finds most of the post's subjects with no line breaks to help, and gives each cut its head", async () => {
    const segments = await segmenter().segment(POST.replaceAll("\n", " "), UNCAPPED);
    expect(
      SUBJECT_STARTS.filter((start) => startsOf(segments).includes(start)).length,
    ).toBeGreaterThanOrEqual(3);
    expect(segments.length).toBeLessThanOrEqual(10);
    for (const { text, head = "no head" } of segments)
      expect(text.replace(/ +/g, " ").slice(0, head.length)).toBe(head);
  });

  test("refuses the chapter level", async () => {
    await expect(segmenter().segment(POST, { level: "chapter" })).rejects.toThrow(RangeError);
  });

  test("gives the same segments on the command line, from the file that `pull` names", async () => {
    const pulled = await runCli(["pull", "simple"]);
    const split = await runCli([
      "split",
      packagePath("examples/post.md"),
      "--json",
      "--model",
      pulled.stdout.trim(),
    ]);
    expect(split.status).toBe(0);
    expect(startsOf(parseSegments(split.stdout))).toEqual(startsOf(await segmenter().segment(POST)));
  });
});

// The adapter has seen all three formats, so real weights can exercise each.
describe.each(["topic", "summary"] as const)("the adapter in the %s format", (format) => {
  test("labels its segments, with guided and with free decoding", async () => {
    const model = join(folderOf(), "model.gguf");
    const converted = await runCli([
      "convert",
      packagePath("models/heads"),
      "--format",
      format,
      "--out",
      model,
    ]);
    expect(converted.status).toBe(0);

    const segmenter = await Segmenter.load({ model });
    const text = POST.slice(0, SUBJECT_STARTS[1]);
    for (const decoding of ["guided", "free"] as const) {
      const segments = await segmenter.segment(text, { ...UNCAPPED, decoding });
      expectPromises(text, segments, UNCAPPED);
      expect(segments[0][format]).toMatch(/^\S[^\n]+$/);
    }
    await segmenter.close();
  }, 900_000);
});
