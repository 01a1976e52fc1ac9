import { parser } from "@lezer/markdown";

/** A stretch of a document under one heading. The lead has no title. */
export interface Section {
  title: string;
  /** Whether it is one of the document's top-level sections. */
  isChapter: boolean;
  /** Paragraphs, lists, code blocks and the like, as written. */
  blocks: string[];
}

export interface Document {
  id: string;
  title: string;
  sections: Section[];
}

const blockParser = parser.configure({
  remove: ["Escape", "Entity", "InlineCode", "HTMLTag", "Emphasis", "HardBreak", "Link", "Image", "LinkEnd"],
});

export function fromMarkdown(id: string, markdown: string): Document {
  const text = markdown.replace(/\r\n?/g, "\n").replace(/^\ufeff?(---\n.*?\n---\n)?/s, "");
  const outline = new Outline(id);
  for (let node = blockParser.parse(text).topNode.firstChild; node; node = node.nextSibling) {
    const source = text.slice(node.from, node.to);
    const level = /Heading(\d)/.exec(node.name)?.[1];
    if (level) outline.heading(Number(level), source.replace(/^#+\s*|\s*\n[=-]+\s*$|\s+#+$/g, ""));
    else outline.block(source);
  }
  return outline.document();
}

/** Wiki-727K's format: a sentence a line, and `========,level,title.` before each section. */
export function fromWiki727(id: string, text: string): Document {
  const outline = new Outline(id);
  const [, ...parts] = text.split(/^========,(\d+),(.*?)\.?\r?$/m);
  for (let i = 0; i < parts.length; i += 3) {
    if (i > 0) outline.heading(Number(parts[i]), parts[i + 1]);
    outline.block(parts[i + 2].trim().replace(/\s*\n\s*/g, " "));
  }
  return outline.document();
}

export interface Meeting {
  id: string;
  meeting_transcripts: { speaker: string; content: string }[];
  topic_list: { topic: string; relevant_text_span: [string, string][] }[];
}

/** A QMSum meeting, with a section from the first turn of each of its topics' spans. */
export function fromMeeting({ id, meeting_transcripts: turns, topic_list: topics }: Meeting): Document {
  const topicAt = new Map(
    topics.flatMap(({ topic, relevant_text_span: spans }) =>
      spans.map(([first]) => [Number(first), topic] as const),
    ),
  );
  const outline = new Outline(id);
  turns.forEach(({ speaker, content }, turn) => {
    const topic = topicAt.get(turn);
    if (topic) outline.heading(2, topic);
    const speech = content.replace(/\{\w+\}\s*/g, "").replace(/ (?=[.,?!]|'\w|n't)/g, "");
    if (/\w/.test(speech)) outline.block(`${speaker}: ${speech.trim()}`);
  });
  return outline.document();
}

class Outline {
  private title = "";
  private readonly sections = [{ level: 0, title: "", blocks: [] as string[] }];

  constructor(private readonly id: string) {}

  heading(level: number, title: string): void {
    const opensDocument =
      level === 1 && !this.title && this.sections.length === 1 && !this.sections[0].blocks.length;
    if (opensDocument) this.title = title;
    else this.sections.push({ level, title, blocks: [] });
  }

  block(text: string): void {
    if (text) this.sections[this.sections.length - 1].blocks.push(text);
  }

  /** A heading with nothing under it passes its rank to the next section. */
  document(): Document {
    const topLevel = Math.min(...this.sections.slice(1).map(({ level }) => level));
    const sections: Section[] = [];
    let isChapter = false;
    for (const { level, title, blocks } of this.sections) {
      isChapter ||= level <= topLevel;
      if (blocks.length === 0) continue;
      sections.push({ title, isChapter, blocks });
      isChapter = false;
    }
    return { id: this.id, title: this.title, sections };
  }
}
