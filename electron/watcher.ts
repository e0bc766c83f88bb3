import { existsSync } from 'node:fs';
import { type FSWatcher, watch } from 'chokidar';
import { realPath } from '../native-bridge/common/files/real-path';

/** A save is often several writes, and chokidar drops a change that comes within 50 ms of the last. */
const settleMs = 60;
const missingPollMs = 500;

/** Watches one file, through any links. A watch is lost along with its folder, so a missing file is also polled for. */
class WatchedFile {
  realPath = '';
  private watcher?: FSWatcher;
  private settling?: NodeJS.Timeout;
  private polling?: NodeJS.Timeout;

  constructor(
    private readonly file: string,
    private readonly onChange: (file: string, realPath: string) => void,
  ) {
    this.start();
  }

  close(): void {
    clearTimeout(this.settling);
    clearInterval(this.polling);
    this.polling = undefined;
    void this.watcher?.close();
  }

  private start(): void {
    const { file } = this;
    this.realPath = realPath(file);
    this.watcher = watch([...new Set([file, this.realPath])], { ignoreInitial: true, depth: 0 })
      .on('all', () => this.changed())
      // A file that cannot be watched is still compared with the disk before it is saved.
      .on('error', (error) => console.warn(`Cannot watch ${file}: ${String(error)}`));
    if (!existsSync(file)) this.polling = setInterval(() => existsSync(file) && this.changed(), missingPollMs).unref();
  }

  private changed(): void {
    clearTimeout(this.settling);
    this.settling = setTimeout(() => {
      const wasMissing = this.polling !== undefined;
      if (wasMissing === existsSync(this.file) || realPath(this.file) !== this.realPath) {
        this.close();
        this.start();
      }
      this.onChange(this.file, this.realPath);
    }, settleMs);
  }
}

/** Watches a changing set of files, which need not exist yet. */
export class FileWatcher {
  private readonly watched = new Map<string, WatchedFile>();

  constructor(private readonly onChange: (file: string, realPath: string) => void) {}

  /** Gives where each path leads. */
  watchOnly(files: readonly string[]): Record<string, string> {
    const wanted = new Set(files);
    for (const [file, watched] of this.watched) {
      if (wanted.has(file)) continue;
      this.watched.delete(file);
      watched.close();
    }
    for (const file of wanted)
      if (!this.watched.has(file)) this.watched.set(file, new WatchedFile(file, this.onChange));
    return Object.fromEntries([...this.watched].map(([file, watched]) => [file, watched.realPath]));
  }
}
