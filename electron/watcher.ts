import { type FSWatcher, watch } from 'chokidar';

/** A save is often several writes, and chokidar drops a change that comes within 50 ms of the last. */
const settleMs = 60;

/** Watches a changing set of files, which need not exist yet. */
export class FileWatcher {
  private readonly watchers = new Map<string, FSWatcher>();

  constructor(private readonly onChange: (file: string) => void) {}

  watchOnly(files: readonly string[]): void {
    const wanted = new Set(files);
    for (const [file, watcher] of this.watchers) {
      if (wanted.has(file)) continue;
      this.watchers.delete(file);
      void watcher.close();
    }
    for (const file of wanted) if (!this.watchers.has(file)) this.watchers.set(file, this.start(file));
  }

  private start(file: string): FSWatcher {
    let timer: NodeJS.Timeout | undefined;
    const changed = () => {
      clearTimeout(timer);
      timer = setTimeout(() => this.onChange(file), settleMs);
    };
    return (
      watch(file, { ignoreInitial: true, depth: 0 })
        .on('all', changed)
        // A file that cannot be watched is still compared with the disk before it is saved.
        .on('error', (error) => console.warn(`Cannot watch ${file}: ${String(error)}`))
    );
  }
}
