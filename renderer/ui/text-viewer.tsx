import { useEffect, useState } from 'react';
import { type CodeEditor, loadMonaco, viewerOptions, wordWrapFor } from '../editor/monaco';

/** Read-only text of any length, with selection and Find. It fills its panel. */
export function TextViewer({
  label,
  text,
  language = 'plaintext',
}: {
  label: string;
  text: string;
  language?: string;
}) {
  const [element, setElement] = useState<HTMLElement | null>(null);
  const [viewer, setViewer] = useState<CodeEditor>();

  useEffect(() => {
    if (!element) return undefined;
    const created = loadMonaco().then((monaco) => {
      const editor = monaco.editor.create(element, {
        ...viewerOptions(),
        language,
        ariaLabel: label,
        readOnly: true,
        fontSize: 11.5,
        lineHeight: 18,
        lineNumbers: 'off',
        lineDecorationsWidth: 12,
        folding: false,
        matchBrackets: 'never',
        guides: { indentation: false },
        renderLineHighlight: 'none',
        occurrencesHighlight: 'off',
      });
      setViewer(editor);
      return editor;
    });
    return () => void created.then((editor) => editor.dispose());
  }, [element, label, language]);

  useEffect(() => {
    if (!viewer) return;
    const scrollTop = viewer.getScrollTop();
    viewer.setValue('');
    viewer.updateOptions({ wordWrap: wordWrapFor(text.length) });
    viewer.setValue(text);
    viewer.setScrollTop(scrollTop);
  }, [viewer, text]);

  return <div ref={setElement} className="text-viewer" />;
}
