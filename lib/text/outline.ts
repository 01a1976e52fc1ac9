import type { Heading } from "./markdown";

/** Keeps track of the headings in force. */
export class Outline {
  /** A new array after every heading, so that units can share it. */
  path: readonly string[] = [];
  private open: Heading[] = [];
  /** The first heading, if it is of level 1. */
  private title: Heading | undefined;

  /** Returns whether the heading starts a top-level section. */
  enter(heading: Heading): boolean {
    if (this.open.length === 0 && heading.level === 1) this.title = heading;
    const parents = this.open.filter(({ level }) => level < heading.level);
    this.open = [...parents, heading];
    this.path = this.open.map(({ title }) => title);
    return parents.every((parent) => parent === this.title);
  }
}
