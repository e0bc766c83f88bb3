import type { Located } from '../ast';

/** Printed source, and the way back from it to the user's text. */
export interface Printed {
  text: string;
  /** The smallest node that was printed over a line and column, counted in UTF-16 units from 1. */
  nodeAt(line: number, column: number): Located | undefined;
}

/** Collects printed text, and where each node lands in it. */
export class Writer {
  private text = '';
  private indent = '';
  private readonly lineStarts = [0];
  /** In the order that they end, so an inner node comes before those around it. */
  private readonly spans: { from: number; to: number; node: Located }[] = [];

  private get isAtLineStart(): boolean {
    return this.text.length === this.lineStarts.at(-1);
  }

  write(text: string): void {
    if (!text) return;
    this.text += this.isAtLineStart ? this.indent + text : text;
    const start = this.text.length - text.length;
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.lineStarts.push(start + at + 1);
  }

  endLine(): void {
    if (!this.isAtLineStart) this.lineStarts.push((this.text += '\n').length);
  }

  writeLine(text: string): void {
    this.endLine();
    this.write(text);
    this.endLine();
  }

  writeEach<Entry>(entries: readonly Entry[], separator: string, write: (entry: Entry, index: number) => void): void {
    entries.forEach((entry, index) => {
      if (index > 0) this.write(separator);
      write(entry, index);
    });
  }

  indented(write: () => void): void {
    const outer = this.indent;
    this.endLine();
    if (outer.length < 80) this.indent += '  ';
    write();
    this.endLine();
    this.indent = outer;
  }

  /** Where the next text will start. */
  get offset(): number {
    return this.text.length + (this.isAtLineStart ? this.indent.length : 0);
  }

  /** Says that a node has been printed since an offset. */
  mark(node: Located, from: number): void {
    this.spans.push({ from, to: this.text.length, node });
  }

  result(): Printed {
    const { text, lineStarts, spans } = this;
    return {
      text,
      nodeAt(line, column) {
        const offset = (lineStarts[line - 1] ?? Infinity) + column - 1;
        return spans.find(({ from, to }) => from <= offset && offset < to)?.node;
      },
    };
  }
}
