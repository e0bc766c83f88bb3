import type { Position } from '../../core/outcome';
import { setCover, useCover } from '../frame/layout';
import { loadDocument, showTab } from './documents';
import { activeEditor } from './monaco';
import { toMonacoPosition } from './positions';

/** Shows a file in its tab, with the cursor at the position when there is one. */
export async function revealPosition({ file, line, column }: Pick<Position, 'file'> & Partial<Position>, { focus = true } = {}): Promise<void> {
  const document = await loadDocument(file);
  if (!document) return;
  const wasCovered = useCover.getState().cover !== undefined;
  setCover(undefined);
  showTab(file);
  const editor = activeEditor();
  if (!editor || !document.model) return;
  if (line !== undefined) {
    const position = toMonacoPosition(document.model, { line, column });
    editor.setPosition(position);
    editor.revealPositionInCenterIfOutsideViewport(position);
  }
  // A cover that has just gone leaves the editor inert until the next frame.
  if (focus && wasCovered) requestAnimationFrame(() => editor.focus());
  else if (focus) editor.focus();
}
