import { statSync, unwatchFile, watchFile } from 'node:fs';
import { type FSWatcher, watch } from 'chokidar';
import { realPath } from '../native-bridge/common/files/real-path';

/** A save is often several writes, and chokidar drops a change that comes within 50 ms of the last. */
const settleMs = 60;
const pollMs = 1000;

/** Differs after any change to the file, or to which file the path leads to. Empty when there is none to be read. */
function stateOf(file: string): string {
  try {
    const { dev, ino, size, mtimeMs } = statSync(file);
    return [dev, ino, size, mtimeMs].join();
  } catch {
    return '';
  }
}

/**
 * Watches one file, through any links. The system tells of most changes at once. It loses the file when a folder on
 * the way is replaced or a link is pointed elsewhere, which polling then finds.
 */
class WatchedFile {
  realPath: string;
  private toldState: string;
  private watcher: FSWatcher;
  private settling?: NodeJS.Timeout;

  constructor(
    private readonly file: string,
    private readonly onChange: (file: string, realPath: string) => void,
  ) {
    this.realPath = realPath(file);
    this.toldState = stateOf(file);
    this.watcher = this.listen();
    watchFile(file, { interval: pollMs, persistent: false }, this.polled);
  }

  close(): void {
    clearTimeout(this.settling);
    unwatchFile(this.file, this.polled);
    void this.watcher.close();
  }

  private listen(): FSWatcher {
    return watch([...new Set([this.file, this.realPath])], { ignoreInitial: true, depth: 0 })
      .on('all', () => this.changed())
      .on('error', (error) => console.warn(`Cannot watch ${this.file}: ${String(error)}`));
  }

  private readonly polled = (): void => {
    if (this.settling || stateOf(this.file) === this.toldState) return;
    this.realPath = realPath(this.file);
    void this.watcher.close();
    this.watcher = this.listen();
    this.changed();
  };

  private changed(): void {
    clearTimeout(this.settling);
    this.settling = setTimeout(() => {
      this.settling = undefined;
      this.realPath = realPath(this.file);
      this.toldState = stateOf(this.file);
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
