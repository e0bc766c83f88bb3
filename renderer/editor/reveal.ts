import type { Position } from '../../core/outcome';
import { uncover } from '../frame/layout';
import { loadDocument, showTab } from './documents';
import { activeEditor } from './monaco';
import { toMonacoPosition } from './positions';

/** Shows a file in its tab, with the cursor at the position when there is one. */
export async function revealPosition(
  { file, line, column }: Pick<Position, 'file'> & Partial<Position>,
  { focus = true } = {},
): Promise<void> {
  const document = await loadDocument(file);
  if (!document) return;
  uncover();
  showTab(document.path);
  const editor = activeEditor();
  if (!editor || !document.model) return;
  if (line !== undefined) {
    const position = toMonacoPosition(document.model, { line, column });
    editor.setPosition(position);
    editor.revealPositionInCenterIfOutsideViewport(position);
  }
  if (focus) editor.focus();
}
