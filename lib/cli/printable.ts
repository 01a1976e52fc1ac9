const CONTROL_PICTURES = 0x2400;
/** Controls but tab and line feed, and the marks that reorder a line. */
const UNSAFE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Text that a terminal shows and never obeys: ESC becomes "␛". */
export function printable(text: string): string {
  return text.replace(/\r\n?|\f/g, "\n").replace(UNSAFE, (control) => {
    const code = control.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(CONTROL_PICTURES + code) : "\ufffd";
  });
}

export function printableLine(text: string): string {
  return printable(text).replace(/\s+/g, " ").trim();
}

/** Lossless. `JSON.stringify` alone lets the 8-bit controls through. */
export function printableJson(value: unknown): string {
  const escape = (control: string) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(UNSAFE, escape);
}
