/** A digest of a buffer's elements that does not depend on their order. */
export class ElementDigest {
  private readonly sums = new Uint32Array(2);

  constructor(private readonly elementBytes: number) {}

  /** `chunk` holds whole elements. */
  add(chunk: Uint8Array): void {
    for (let start = 0; start < chunk.length; start += this.elementBytes) {
      let [first, second] = [0x811c9dc5, 0x9e3779b9];
      for (let at = start; at < start + this.elementBytes; at++) {
        first = Math.imul(first ^ (first >>> 15) ^ chunk[at]!, 0x85ebca6b);
        second = Math.imul(second ^ (second >>> 13) ^ chunk[at]!, 0xc2b2ae35);
      }
      this.sums[0]! += Math.imul(first ^ (first >>> 16), 0x27d4eb2f);
      this.sums[1]! += Math.imul(second ^ (second >>> 16), 0x165667b1);
    }
  }

  get value(): string {
    return this.sums.join();
  }
}
