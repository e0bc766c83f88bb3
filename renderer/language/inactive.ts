import { activeEditor, type Monaco, useSession, useSourceEditor, workbench } from '../api';
import { onFileChange } from '../editor/documents';
import type { TextModel } from '../editor/monaco';
import { questionAbout } from './question';

const delayMs = 200;
const decorations = new WeakMap<TextModel, string[]>();

async function refresh(monaco: Monaco): Promise<void> {
  const model = activeEditor()?.getModel();
  const question = model?.getLanguageId() === 'opencl' ? questionAbout(model) : undefined;
  // Until the device is known, its extensions would all look missing.
  if (!model || !question || !useSession.getState().devices) return;
  const version = model.getVersionId();
  const hasConditionals = model.findNextMatch('^\\s*#\\s*if', { lineNumber: 1, column: 1 }, true, true, null, false);
  const inactive = hasConditionals ? (await workbench.outlineOf(question)).inactive : [];
  if (model.isDisposed() || model.getVersionId() !== version) return;
  const dimmed = inactive.map(({ firstLine, lastLine }) => ({
    range: new monaco.Range(firstLine, 1, lastLine, model.getLineMaxColumn(Math.min(lastLine, model.getLineCount()))),
    options: { inlineClassName: 'inactive-code' },
  }));
  decorations.set(model, model.deltaDecorations(decorations.get(model) ?? [], dimmed));
}

/** Dims the lines that `#if` leaves out, for the pad's defines and the chosen device. */
export function dimInactiveCode(monaco: Monaco): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const schedule = () => {
    clearTimeout(timer);
    timer = setTimeout(() => void refresh(monaco), delayMs);
  };
  const follow = () => {
    activeEditor()?.onDidChangeModel(schedule);
    schedule();
  };
  follow();
  useSourceEditor.subscribe(follow);
  onFileChange(schedule);
  useSession.subscribe((now, before) => {
    if (now.device !== before.device || now.devices !== before.devices || now.report !== before.report) schedule();
  });
}
