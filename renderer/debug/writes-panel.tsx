import { Bug, PenLine } from 'lucide-react';
import { positionText } from '../../core/data/view/position';
import { isSameItem, itemText, stepName } from '../../core/debug/items';
import { keptWritesText, noWritesText } from '../../core/debug/remarks';
import type { CellWrite, CellWrites, DebugResult } from '../../core/debug/result';
import { plural } from '../../core/format';
import { placeText } from '../../core/session/problems';
import { own } from '../../core/text';
import { showPanel, useSession } from '../api';
import { Button, Empty, PanelBar } from '../ui';
import { type GridColumn, RowGrid } from '../ui/row-grid';
import { debugWrite, showWrites } from './actions';
import type { Shown } from './store';
import { WithValues } from './with-values';

const purpose = 'Pick a cell or a pixel in Buffers, and ask who wrote it.';

const ShowBuffers = () => <Button onClick={() => showPanel('buffers')}>Show buffers</Button>;

function stepText({ steps }: DebugResult, { launch, kernel }: CellWrite): string {
  const step = steps.find(({ launches }) => launches.includes(launch));
  if (!kernel || !step) return 'A copy';
  return stepName(steps, step) + (step.launches.length > 1 ? `, repeat ${step.launches.indexOf(launch)}` : '');
}

function WriteList({ cell, shown: { result, cursor } }: { cell: CellWrites; shown: Shown }) {
  const { buffer, index, writes, first, kept, count } = cell;
  const shape = useSession(({ lastRun }) => own(lastRun?.run.buffers, buffer)?.shape);
  if (writes.length === 0 && first === 0)
    return <Empty icon={PenLine} title={noWritesText(cell)} action={<ShowBuffers />} />;
  const rank = writes.reduce(
    (most, { item = [] }) => Math.max(most, item.findLastIndex(Boolean) + 1),
    result.launch.rank,
  );
  const columns: GridColumn<CellWrite>[] = [
    { title: 'Step', width: 'minmax(120px, 1fr)', cell: (write) => stepText(result, write) },
    { title: 'Line', width: 'minmax(100px, 1fr)', cell: ({ file, line }) => file && placeText(file, line) },
    {
      title: 'Work-item',
      width: '120px',
      cell: ({ item }) => item && <span className="mono">{itemText(item, rank)}</span>,
    },
    {
      title: 'Value',
      width: 'minmax(120px, 2fr)',
      cell: ({ text, builtIn }) => (
        <span className="mono" title={text}>
          {text} {builtIn && <span className="muted">by {builtIn}</span>}
        </span>
      ),
    },
    {
      title: 'Debug',
      width: '60px',
      cell: ({ item }) =>
        item && (
          <span className="row toned tone-accent">
            <Bug />
          </span>
        ),
    },
  ];
  const isOnShow = ({ launch, item, line }: CellWrite) =>
    launch === result.launch.index && !!item && isSameItem(item, result.item) && line === cursor?.point.position.line;
  return (
    <>
      <PanelBar>
        <strong className="mono">
          {buffer + (shape && shape.length > 1 ? positionText(index, shape) : `[${index}]`)}
        </strong>
        <span className="muted truncate grow">
          {count > kept ? keptWritesText(cell) : `had ${plural(writes.length, 'write')}.`} Click one to debug its
          work-item there.
        </span>
        {first > 0 && <Button onClick={() => showWrites(buffer, index, Math.max(0, first - kept))}>Earlier</Button>}
        {first + kept < count && (
          <>
            <Button onClick={() => showWrites(buffer, index, first + kept)}>Later</Button>
            <Button onClick={() => showWrites(buffer, index, count - kept)}>Last</Button>
          </>
        )}
      </PanelBar>
      <RowGrid
        label={`Writes to ${buffer}`}
        columns={columns}
        rows={writes}
        selected={writes.find(isOnShow)}
        onSelect={debugWrite}
      />
    </>
  );
}

export default function WritesPanel() {
  return (
    <WithValues icon={PenLine} purpose={purpose}>
      {(shown) =>
        shown.result.writes ? (
          <WriteList cell={shown.result.writes} shown={shown} />
        ) : (
          <Empty icon={PenLine} title="No cell chosen" action={<ShowBuffers />}>
            {purpose}
          </Empty>
        )
      }
    </WithValues>
  );
}
