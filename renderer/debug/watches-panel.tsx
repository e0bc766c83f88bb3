import { CircleX, Eye, X } from 'lucide-react';
import { useState } from 'react';
import type { WatchResult } from '../../core/debug/result';
import { isPointerType } from '../../core/debug/values';
import { shortcutText } from '../api';
import { classes, Empty, IconButton, Segmented, TextField } from '../ui';
import { addWatch, chooseWatch, removeWatch } from './actions';
import { ask, dropMap } from './requests';
import { type Shown, useDebug } from './store';
import { WatchMapView } from './watch-map';
import { WatchTableView } from './watch-table';
import { WithValues } from './with-values';

function AddWatch() {
  const [text, setText] = useState('');
  const line = useDebug(({ place }) => place?.line);
  function add() {
    if (text.trim()) addWatch(text);
    setText('');
  }
  return (
    <TextField
      mono
      label="Expression to watch"
      title="It is read before its line runs. 12: sum names another line."
      placeholder={`Watch on line ${line}`}
      value={text}
      onChange={setText}
      onKeyDown={({ key }) => key === 'Enter' && add()}
    />
  );
}

function WatchView({ watch, index, shown }: { watch: WatchResult; index: number; shown: Shown }) {
  const isWhole = useDebug(({ map }) => map !== undefined);
  const { table, problem, expression } = watch;
  if (!table)
    return (
      <Empty icon={CircleX} title={`Cannot watch ${expression}`}>
        {problem}
      </Empty>
    );
  const isPointer = isPointerType(table.type);
  function chooseExtent(extent: string) {
    if (extent === 'launch') return ask({ map: { watch: index, visit: 0 } });
    useDebug.setState({ map: undefined });
    dropMap();
  }
  const extent = (
    <Segmented
      label="Work-items"
      value={isWhole && !isPointer ? 'launch' : 'group'}
      options={[
        { value: 'group', label: 'Group' },
        {
          value: 'launch',
          label: 'Whole launch',
          disabled: isPointer,
          title: isPointer ? 'Watch an index instead of a pointer' : undefined,
        },
      ]}
      onChange={chooseExtent}
    />
  );
  return isWhole && !isPointer ? (
    <WatchMapView table={table} extent={extent} />
  ) : (
    <WatchTableView {...{ watch, table, index, extent }} item={shown.result.item} />
  );
}

function Watches({ shown }: { shown: Shown }) {
  const watches = useDebug((state) => state.watches);
  const chosen = useDebug((state) => state.chosenWatch);
  // The list changes before the answer comes.
  const results = watches.map(({ expression }, at) =>
    shown.result.watches[at]?.expression === expression ? shown.result.watches[at] : undefined,
  );
  const watch = results[chosen];
  return (
    <div className="watches">
      <div className="watch-list">
        <AddWatch />
        <ul aria-label="Watches">
          {watches.map(({ expression, line }, at) => (
            <li key={at} className={classes('row', at === chosen && 'is-chosen')}>
              <button
                type="button"
                className="row grow"
                aria-pressed={at === chosen}
                title={expression}
                onClick={() => chooseWatch(at)}
              >
                <span className={classes('mono truncate grow', results[at]?.problem && 'toned tone-danger')}>
                  {expression}
                </span>
                <span className="muted">line {results[at]?.line ?? line}</span>
              </button>
              <IconButton icon={X} label={`Remove the watch ${expression}`} onClick={() => removeWatch(at)} />
            </li>
          ))}
        </ul>
      </div>
      <div className="fill">
        {watch && <WatchView watch={watch} index={chosen} shown={shown} />}
        {watches.length === 0 && (
          <Empty icon={Eye} title="No watches">
            Select an expression in the editor and press {shortcutText('Alt+W')}, or type one here, to see it in every
            work-item.
          </Empty>
        )}
      </div>
    </div>
  );
}

export default function WatchesPanel() {
  return (
    <WithValues icon={Eye} purpose="Watch any expression across a work-group, or the whole launch.">
      {(shown) => <Watches shown={shown} />}
    </WithValues>
  );
}
