/** A map that forgets what was used longest ago. */
export class Recent<Key, Value> {
  private readonly entries = new Map<Key, Value>();

  constructor(
    private readonly capacity: number,
    private readonly forget: (value: Value) => void = () => {},
  ) {}

  get(key: Key): Value | undefined {
    const value = this.entries.get(key);
    if (value !== undefined) {
      this.entries.delete(key);
      this.entries.set(key, value);
    }
    return value;
  }

  set(key: Key, value: Value): Value {
    this.delete(key);
    this.entries.set(key, value);
    for (const oldest of this.entries.keys()) {
      if (this.entries.size <= this.capacity) break;
      this.delete(oldest);
    }
    return value;
  }

  delete(key: Key): void {
    const value = this.entries.get(key);
    this.entries.delete(key);
    if (value !== undefined) this.forget(value);
  }

  values(): Value[] {
    return [...this.entries.values()];
  }

  clear(): void {
    for (const key of this.entries.keys()) this.delete(key);
  }
}
