import { useEffect, useState } from 'react';
import { runCommand } from '../frame/commands';
import { useDocuments } from './documents';
import { useSourceEditor } from './monaco';
import { fromMonacoPosition } from './positions';

export function CursorStatus() {
  const editor = useSourceEditor((state) => state.editor);
  const encoding = useDocuments(({ documents, active = '' }) => documents[active]?.encoding ?? 'UTF-8');
  const [cursor, setCursor] = useState<{ line: number; column: number; lineEnd: string }>();
  useEffect(() => {
    if (!editor) return undefined;
    const update = () => {
      const [model, position] = [editor.getModel(), editor.getPosition()];
      setCursor(
        model && position
          ? { ...fromMonacoPosition(model, position), lineEnd: model.getEOL() === '\n' ? 'LF' : 'CRLF' }
          : undefined,
      );
    };
    update();
    const subscriptions = [editor.onDidChangeCursorPosition(update), editor.onDidChangeModel(update)];
    return () => subscriptions.forEach((subscription) => subscription.dispose());
  }, [editor]);

  if (!cursor) return null;
  return (
    <>
      <button type="button" className="status-item" title="Go to line" onClick={() => runCommand('edit.goToLine')}>
        Ln {cursor.line}, Col {cursor.column}
      </button>
      <span className="status-item" title="Saving keeps the file's encoding and line ends">
        {encoding} · {cursor.lineEnd}
      </span>
    </>
  );
}
