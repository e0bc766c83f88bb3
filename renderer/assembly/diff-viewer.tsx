import { GitCompareArrows } from 'lucide-react';
import { type ReactNode, useCallback } from 'react';
import { formatCount } from '../../core/format';
import { changeSigns } from '../../core/nvidia/diff';
import { valueAt } from '../../core/nvidia/row-values';
import { Empty } from '../ui';
import { wholeLine } from './decorations';
import { languageNames } from './store';
import { Viewer, type ViewerProps } from './viewer';

/** `ifSame` says what to do when nothing differs. */
export function DiffViewer({ ifSame, ...props }: ViewerProps & { ifSame?: ReactNode }) {
  const { question, answer } = props.shown;
  const { changes, added = 0, removed = 0 } = answer.diff ?? {};
  const changeAt = useCallback((row: number) => (changes && valueAt(changes, row)) ?? 'same', [changes]);
  const decorate = useCallback(
    (row: number) => [wholeLine(row + 1, { className: `diff-${changeAt(row)}` })],
    [changeAt],
  );
  const margin = useCallback((row: number) => changeSigns[changeAt(row)], [changeAt]);
  if (added + removed === 0)
    return (
      <Empty icon={GitCompareArrows} title={`The ${languageNames[question.language]} is the same`}>
        {ifSame}
      </Empty>
    );
  return (
    <>
      <Viewer {...props} decorate={decorate} margin={margin} />
      <p className="listing-footer">
        {formatCount(added)} added, {formatCount(removed)} removed. Renumbering is hidden.
      </p>
    </>
  );
}
