import type { Fix } from '../../core/outcome';
import { isCurrent } from '../../core/session/state';
import { editModel, loadModel } from '../editor/documents';
import { rangeBetween, toMonacoPosition } from '../editor/positions';
import { revealPosition } from '../editor/reveal';
import { toast } from '../ui/toasts';
import { applyPadEdits } from './pad';
import { useSession } from './store';

export async function applyFix({ padEdits, textEdits = [] }: Fix): Promise<void> {
  const session = useSession.getState();
  if (textEdits.length > 0 && !isCurrent(session, session.report)) {
    return toast({ message: 'The text has changed since this fix was offered. Build again for a new one.' });
  }
  // First, because showing an edited file may make it the program.
  if (padEdits) await applyPadEdits(padEdits);
  for (const file of new Set(textEdits.map((edit) => edit.file))) {
    const model = await loadModel(file);
    if (!model) return;
    const edits = textEdits.filter((edit) => edit.file === file);
    const operations = edits.map(({ line, column, endLine, endColumn, text }) => {
      const from = toMonacoPosition(model, { line, column });
      const to = toMonacoPosition(model, { line: endLine, column: endColumn });
      return { range: rangeBetween(from, to), text };
    });
    editModel(model, operations, 'form');
    await revealPosition(edits[0] ?? { file });
  }
}
