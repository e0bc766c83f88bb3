import { type MouseEvent, type ReactNode, useMemo } from 'react';
import { isSameItem, itemText } from '../../core/debug/items';
import { watchProblems } from '../../core/debug/remarks';
import type { WatchResult, WatchTable } from '../../core/debug/result';
import { mostVisits, visitsHeld, watchCell } from '../../core/debug/tables';
import { Pointers, valueText } from '../../core/debug/values';
import { formatCount, plural } from '../../core/format';
import { PanelBar } from '../ui';
import { type GridColumn, RowGrid } from '../ui/row-grid';
import { chooseItem } from './actions';
import { Counter } from './counter';
import { ask } from './requests';

type Row = WatchTable['items'][number];

interface WatchTableProps {
  watch: WatchResult;
  table: WatchTable;
  index: number;
  item: number[];
  extent: ReactNode;
}

/** Rows enough to tell how wide the values are. */
const measuredRows = 32;

export function WatchTableView({ watch, table, index, item, extent }: WatchTableProps) {
  const { items, launch, firstVisit, visitsKept } = table;
  const pointers = useMemo(() => new Pointers(table.objects), [table]);
  const problem = useMemo(() => watchProblems(watch)[0], [watch]);
  const most = mostVisits(table);

  function textOf({ place, visits }: Row, column: number) {
    const { value, problem: own } = column < visitsHeld(table, visits) ? watchCell(table, place, column) : {};
    return { text: value ? valueText(value, pointers) : own, isProblem: own !== undefined };
  }
  function goTo(event: MouseEvent, row: Row, column: number) {
    event.stopPropagation();
    ask(
      { launch: launch.index, item: row.item },
      { seek: { kind: 'visit', watch: index, visit: firstVisit + column } },
    );
  }
  const visitColumn = (column: number): GridColumn<Row> => {
    const sample = [...items.slice(0, measuredRows / 2), ...items.slice(-measuredRows / 2)];
    const longest = Math.max(
      `Visit ${firstVisit + column}`.length,
      ...sample.map((row) => textOf(row, column).text?.length ?? 0),
    );
    return {
      title: `Visit ${firstVisit + column}`,
      width: `${7.5 * Math.min(longest, 60) + 28}px`,
      align: 'right',
      cell(row) {
        const { text, isProblem } = textOf(row, column);
        if (text === undefined)
          return (
            <span className="muted" title="It did not make this visit">
              –
            </span>
          );
        return (
          <button
            type="button"
            tabIndex={-1}
            className={isProblem ? 'toned tone-danger' : 'mono'}
            title={text}
            onClick={(event) => goTo(event, row, column)}
          >
            {text}
          </button>
        );
      },
    };
  };
  const columns: GridColumn<Row>[] = [
    {
      title: 'Item',
      width: `${40 + 36 * launch.rank}px`,
      cell: (row) => <span className="mono">{itemText(row.item, launch.rank)}</span>,
    },
    {
      title: 'Visits',
      width: `${Math.max(56, 9 * formatCount(most).length + 20)}px`,
      align: 'right',
      cell: (row) => <span className="muted">{formatCount(row.visits)}</span>,
    },
    ...Array.from({ length: visitsHeld(table, most) }, (_, column) => visitColumn(column)),
  ];
  const reached = items.filter(({ visits }) => visits > 0).length;
  const chooseVisit = (wanted: number) =>
    ask(({ watches }) => ({ watches: watches.map((each, at) => (at === index ? { ...each, visit: wanted } : each)) }));
  return (
    <>
      <PanelBar>
        {extent}
        <span className="muted truncate grow">
          {table.type.name}, before line {watch.line}, which {formatCount(reached)} of{' '}
          {plural(items.length, 'work-item')} reached
        </span>
        {(most > visitsKept || firstVisit > 0) && (
          <>
            <span className="muted">{visitsKept} visits from</span>
            <Counter label="visit" value={firstVisit} count={most} stride={visitsKept} onChange={chooseVisit} />
          </>
        )}
      </PanelBar>
      {problem && <p className="debug-line toned tone-danger">{problem}</p>}
      <RowGrid
        label={`Values of ${watch.expression}`}
        columns={columns}
        rows={items}
        selected={items.find((row) => isSameItem(row.item, item))}
        onSelect={(row) => chooseItem(row.item, launch.index)}
      />
    </>
  );
}
