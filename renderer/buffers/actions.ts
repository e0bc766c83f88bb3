import { announceFailure, announceSaved, chooseSavePath, workbench } from '../api';
import { toast } from '../ui';
import { shownBuffer } from './store';

const filters = [
  { name: 'NumPy array', extensions: ['npy'] },
  { name: 'CSV', extensions: ['csv'] },
  { name: 'PNG', extensions: ['png'] },
  { name: 'Raw bytes', extensions: ['bin'] },
];

export async function exportShown(): Promise<void> {
  const asked = shownBuffer()?.numbers;
  if (!asked) return;
  const { buffer, view } = asked;
  const suggestedName = `${buffer}${view === 'after' ? '' : `-${view}`}.npy`;
  const path = await chooseSavePath({ title: `Export ${buffer}`, suggestedName, filters });
  if (!path) return;
  const outcome = await workbench.saveBuffer({ runId: asked.runId, buffer, view, path });
  if (outcome.status === 'ok') announceSaved(path, asked.minus && 'It holds the result, not the difference.');
  else if (outcome.status !== 'cancelled') announceFailure(outcome);
  else
    toast({ tone: 'warning', message: `${buffer} was not saved, because its run is gone. Run again, then export it.` });
}

/** After the last mismatch comes the first again. */
export async function goToMismatch(which: 'first' | 'next'): Promise<void> {
  const shown = shownBuffer();
  const { firstMismatch, tolerance } = shown?.result.comparison ?? {};
  if (!shown || !firstMismatch || !tolerance) return;
  const { state, numbers, update } = shown;
  let cursor = { index: firstMismatch.index, lane: firstMismatch.lane };
  if (which === 'next' && state.cursor) {
    const { runId, buffer } = numbers;
    const outcome = await workbench.findMismatch({
      runId,
      buffer,
      view: 'after',
      start: state.cursor.index + 1,
      tolerance,
    });
    if (outcome.status !== 'ok') return announceFailure(outcome);
    if (outcome.index !== undefined) cursor = { index: outcome.index, lane: 0 };
  }
  update({ viewer: 'table', contents: state.contents === 'error' ? 'error' : 'after', cursor, scroll: undefined });
}
