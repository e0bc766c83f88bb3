import { join } from 'node:path';
import type { Api } from '../../../core/contract/call';
import type { languageCalls } from '../../../core/contract/language';
import { failureOf, Refusal } from '../../../core/outcome';
import { Child } from '../../common/process/child';

type LanguageApi = Api<typeof languageCalls>;

const timeLimitMs = 20_000;

const lost = (how: string) => new Refusal(`The editor's helper process ${how}. Try again.`, { status: 'crashed' });

/** The editor's calls, answered by a process that starts at the first of them and is replaced if it is lost. */
export function createLanguageService(distDir: string): LanguageApi & { dispose(): Promise<void> } {
  let child: Child<LanguageApi> | undefined;

  async function ask<Answer>(question: (api: LanguageApi) => Promise<Answer>, without: (error: unknown) => Answer) {
    if (!child?.isAlive)
      child = new Child({ script: join(distDir, 'worker/language.cjs'), explainExit: () => lost('ended') });
    const asked = child;
    const timer = setTimeout(() => asked.kill(lost('took too long')), timeLimitMs);
    try {
      return await question(asked.calls);
    } catch (error) {
      if (error instanceof Refusal) return without(error);
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  return {
    completeAt: (input) =>
      ask(
        (api) => api.completeAt(input),
        () => ({ symbols: [], incomplete: true }),
      ),
    symbolAt: (input) =>
      ask(
        (api) => api.symbolAt(input),
        () => undefined,
      ),
    callAt: (input) =>
      ask(
        (api) => api.callAt(input),
        () => undefined,
      ),
    outlineOf: (input) =>
      ask(
        (api) => api.outlineOf(input),
        () => ({ entries: [], inactive: [] }),
      ),
    formatSource: (input) => ask((api) => api.formatSource(input), failureOf),
    async dispose() {
      child?.kill(lost('was closed'));
      await child?.ended;
    },
  };
}
