import { Rows3 } from 'lucide-react';
import { useEffect, useMemo, useState } from 'react';
import type { LocalMemory } from '../../core/debug/result';
import { localCell, localCellCount } from '../../core/debug/tables';
import { formatBytes, plural } from '../../core/format';
import { revealPosition } from '../api';
import { Empty, PanelBar, Segmented, Select } from '../ui';
import { Counter } from './counter';
import { LocalPicture, LocalTable } from './local-views';
import { ask } from './requests';
import { isFresh, type Shown, useDebug } from './store';
import { WithValues } from './with-values';

/** The first of a window is there only to tell what changed at the next. */
const holds = ({ first, barriers }: LocalMemory, barrier: number) =>
  barrier >= first + Number(first > 0) && barrier < first + barriers.length;

function chooseBarrier(memory: LocalMemory, barrier: number): void {
  if (holds(memory, barrier)) useDebug.setState({ barrier });
  else if (barrier !== useDebug.getState().barrier) ask({ barrier });
}

function Barriers({ memory, shown: { cursor, trace } }: { memory: LocalMemory; shown: Shown }) {
  const wanted = useDebug((state) => state.barrier);
  const [viewer, setViewer] = useState<'Table' | 'Picture'>('Table');
  const [name, setName] = useState<string>();
  const passed = cursor?.barrier;
  useEffect(() => {
    const own = useDebug.getState().shown?.result.local;
    if (own && passed !== undefined && isFresh()) chooseBarrier(own, passed);
  }, [passed]);

  const barrier = Math.min(Math.max(wanted, memory.first), memory.first + memory.barriers.length - 1, memory.count - 1);
  const array = memory.arrays.find((each) => each.name === name) ?? memory.arrays[0];
  const { position, snapshot } = memory.barriers[barrier - memory.first] ?? {};
  const cells = useMemo(
    () =>
      array && snapshot
        ? Array.from({ length: localCellCount(array) }, (_, index) => localCell(memory, array, barrier, index))
        : [],
    [memory, array, barrier, snapshot],
  );
  if (!array) return null;
  const View = viewer === 'Table' ? LocalTable : LocalPicture;
  return (
    <>
      <PanelBar>
        <Select label="Array" value={array.name} options={memory.arrays.map((each) => each.name)} onChange={setName} />
        <Segmented<typeof viewer> label="Viewer" value={viewer} options={['Table', 'Picture']} onChange={setViewer} />
        <span className="muted">Barrier</span>
        <Counter
          label="barrier"
          value={barrier}
          count={memory.count}
          onChange={(number) => chooseBarrier(memory, number)}
        />
        {position && (
          <button type="button" className="link" title={position.file} onClick={() => void revealPosition(position)}>
            line {position.line}
          </button>
        )}
        <span className="grow" />
        {array.bytes < array.sizeBytes && <span className="muted">The first {formatBytes(array.bytes)}.</span>}
        {snapshot && (
          <span className="local-changed">
            {plural(cells.filter(({ hasChanged }) => hasChanged).length, 'cell')} changed
          </span>
        )}
      </PanelBar>
      {snapshot ? (
        <View array={array} cells={cells} pointers={trace.pointers} />
      ) : (
        <Empty title="No picture of this barrier">
          Part of the group never reached it. Check says where they went.
        </Empty>
      )}
    </>
  );
}

function LocalMemoryView({ shown }: { shown: Shown }) {
  const { local: memory, launch } = shown.result;
  if (memory && memory.arrays.length > 0 && memory.count > 0) return <Barriers memory={memory} shown={shown} />;
  return (
    <Empty
      icon={Rows3}
      title={memory?.arrays.length ? 'This work-item passes no barrier' : `${launch.kernel} has no local memory`}
    >
      A group’s local arrays appear here as they are at each barrier.
    </Empty>
  );
}

export default function LocalPanel() {
  return (
    <WithValues
      icon={Rows3}
      purpose="See a work-group’s local memory at each barrier, and what changed since the last."
    >
      {(shown) => <LocalMemoryView shown={shown} />}
    </WithValues>
  );
}
