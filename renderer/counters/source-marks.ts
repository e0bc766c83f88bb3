import { useEffect } from 'react';
import { shareOf } from '../../core/counters/describe';
import { isSameFile, pathOf, useDocuments, useSourceEditor } from '../api';
import { sampleMark } from './sample-mark';
import { useCurrentStep } from './store';

const leastMarkedShare = 0.1;

/** Marks the lines where warps spent their time. The marks go with the first edit. */
export function useSourceMarks(): void {
  const editor = useSourceEditor((state) => state.editor);
  const activeFile = useDocuments(({ active }) => active);
  const step = useCurrentStep();
  useEffect(() => {
    const model = editor?.getModel();
    if (!model || !step) return undefined;
    const marks = step.lines
      .filter((line) => isSameFile(line.file, pathOf(model)) && shareOf(line, step.total) >= leastMarkedShare)
      .map((line) => sampleMark(line.line, line, step.total));
    const ids = model.deltaDecorations([], marks);
    return () => {
      if (!model.isDisposed()) model.deltaDecorations(ids, []);
    };
  }, [editor, activeFile, step]);
}
