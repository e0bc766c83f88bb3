import { Bug } from 'lucide-react';
import { pictureLayout } from '../../core/data/view/picture';
import { positionText } from '../../core/data/view/position';
import { debugCell, showWrites } from '../debug/actions';
import { Button, IconButton } from '../ui';
import type { Shown } from './store';

/** For the table's cursor, or the point that was clicked in a picture or a plot. */
export function CellActions({ shown: { state, numbers, target } }: { shown: Shown }) {
  const index = state.cursor?.index ?? (state.viewer === 'table' ? 0 : undefined);
  if (index === undefined)
    return state.viewer !== 'histogram' && <div className="muted">Click a point to ask who wrote it.</div>;
  const position = positionText(index, target.shape);
  return (
    <div className="row cell-actions">
      <Button
        className="grow"
        title={`List every write to ${numbers.buffer}${position}`}
        onClick={() => showWrites(numbers.buffer, index)}
      >
        <span className="truncate">Who wrote {position}?</span>
      </Button>
      <IconButton
        icon={Bug}
        label={`Debug the work-item of ${position}`}
        onClick={() => debugCell(numbers.buffer, index, pictureLayout(target).channels)}
      />
    </div>
  );
}
