type Mode = 'shared' | 'exclusive';

/** Tasks run together or alone. The two kinds take turns, each turn serving all that waited for it. */
export class ReadWriteLock {
  private waiting: { mode: Mode; start: () => void }[] = [];
  private running: Mode[] = [];
  private exclusiveTurnsLeft = 0;

  get isFree(): boolean {
    return this.running.length === 0;
  }

  async run<T>(mode: Mode, task: () => Promise<T>): Promise<T> {
    if (mode === 'shared' && this.waiting.length === 0 && this.running[0] === 'shared') this.running.push(mode);
    else {
      await new Promise<void>((start) => {
        this.waiting.push({ mode, start });
        this.admit();
      });
    }
    try {
      return await task();
    } finally {
      this.running.pop();
      this.admit();
    }
  }

  private admit(): void {
    const [first] = this.waiting;
    if (this.running.length > 0 || !first) return;
    const exclusive = this.waiting.filter(({ mode }) => mode === 'exclusive');
    if (this.exclusiveTurnsLeft === 0 && first.mode === 'exclusive') this.exclusiveTurnsLeft = exclusive.length;
    const admitted =
      this.exclusiveTurnsLeft > 0 ? exclusive.slice(0, 1) : this.waiting.filter(({ mode }) => mode === 'shared');
    this.exclusiveTurnsLeft = Math.max(0, this.exclusiveTurnsLeft - 1);
    this.waiting = this.waiting.filter((task) => !admitted.includes(task));
    this.running = admitted.map(({ mode }) => mode);
    for (const { start } of admitted) start();
  }
}
