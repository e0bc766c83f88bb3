import { type KeyboardEvent, useId, useMemo, useRef, useState, type WheelEvent } from 'react';
import { parsePosition, positionText } from '../../core/data/view/position';
import { clamp } from '../../core/data/view/span';
import { cellCharacters, rowHeading, tableCells, tableLayout } from '../../core/data/view/table';
import { failureOf } from '../../core/outcome';
import { elementCount, lanesOf } from '../../core/types/cl-type';
import { Checkbox, classes, TextField } from '../ui';
import { pagesInput, readPages, useRead } from './reads';
import { Scrollbar } from './scrollbar';
import { useSize } from '../ui/use-size';
import { ViewerFrame, type ViewerProps } from './viewer-frame';

const rowPx = 19;
/** Columns share out the room that is too little for one more, up to this much of their own width. */
const widestStretch = 1.35;
// Hinting may round the font's 6.9 pixels up.
const widthPx = (characters: number) => characters * 7 + 13;

export function TableViewer({ shown }: ViewerProps) {
  const { target, state, update, numbers } = shown;
  const { type, shape } = target;
  const frame = useRef<HTMLDivElement>(null);
  const wheelRest = useRef({ rows: 0, columns: 0 });
  const [problem, setProblem] = useState<string>();
  const cursorId = useId();
  const size = useSize(frame);
  const lanes = useMemo(() => lanesOf(type), [type]);
  const [count, hex] = [elementCount(shape), Boolean(state.hex) && !numbers.minus];

  const cellPx = widthPx(Math.max(cellCharacters(lanes, hex), numbers.minus ? 12 : 0));
  const headingPx = widthPx(Math.max(shape.join(', ').length, 5));
  const columnsThatFit = Math.max(1, Math.floor(((size?.width ?? 0) - headingPx) / cellPx));
  const layout = tableLayout(target, columnsThatFit);
  const { pitch } = layout;
  const byLane = layout.kind === 'lanes';
  const rows = clamp(Math.floor((size?.height ?? 0) / rowPx) - 1, 1, layout.rows);
  const columns = Math.min(columnsThatFit, layout.columns);

  const cursor = state.cursor ?? { index: 0, lane: 0 };
  const [cursorRow, cursorColumn] = [Math.floor(cursor.index / pitch), byLane ? cursor.lane : cursor.index % pitch];
  const top = clamp(
    state.scroll ? Math.floor(state.scroll.index / pitch) : cursorRow - (rows >> 1),
    0,
    layout.rows - rows,
  );
  const left = clamp(state.scroll?.column ?? cursorColumn - (columns >> 1), 0, layout.columns - columns);
  const scrollOf = (row: number, column: number) => ({ index: row * pitch, column });

  const place = { start: top * pitch + (byLane ? 0 : left), count: byLane ? 1 : columns, rows, pitch };
  const read = useRead(readPages, size && { ...pagesInput(shown, place), layout, top, left, columns });

  function moveCursor(row: number, column: number) {
    [row, column] = [clamp(row, 0, layout.rows - 1), clamp(column, 0, layout.columns - 1)];
    const index = Math.min(row * pitch + (byLane ? 0 : column), count - 1);
    const scroll = scrollOf(clamp(top, row - rows + 1, row), clamp(left, column - columns + 1, column));
    update({ cursor: { index, lane: byLane ? column : 0 }, scroll });
  }

  function onKeyDown(event: KeyboardEvent) {
    const steps: Record<string, [number, number]> = {
      ArrowUp: [-1, 0],
      ArrowDown: [1, 0],
      ArrowLeft: [0, -1],
      ArrowRight: [0, 1],
      PageUp: [-rows, 0],
      PageDown: [rows, 0],
      Home: [-Infinity, -Infinity],
      End: [Infinity, Infinity],
    };
    const step = steps[event.key];
    if (!step) return;
    event.preventDefault();
    moveCursor(cursorRow + step[0], cursorColumn + step[1]);
  }

  function onWheel({ deltaX, deltaY, shiftKey }: WheelEvent) {
    const down = wheelRest.current.rows + (shiftKey ? 0 : deltaY) / (2 * rowPx);
    const right = wheelRest.current.columns + (shiftKey ? deltaX + deltaY : deltaX) / cellPx;
    wheelRest.current = { rows: down % 1, columns: right % 1 };
    update({ scroll: scrollOf(top + Math.trunc(down), left + Math.trunc(right)) });
  }

  function goTo(text: string) {
    try {
      update({ cursor: { index: parsePosition(text, shape), lane: 0 }, scroll: undefined });
      setProblem(undefined);
    } catch (error) {
      setProblem(failureOf(error).message);
    }
  }

  // Headings and values both come from the last answer, so that they agree while the next one is on its way.
  const page = read.last;
  const drawn = page?.input;
  const cells = page && tableCells(page, target, page.input, hex);
  const isCursor = ({ index, lane }: typeof cursor) => index === cursor.index && lane === cursor.lane;
  const current = cells?.flat().find(isCursor);
  const readout =
    current &&
    `${numbers.buffer}${positionText(current.index, shape)}${byLane ? `.${lanes[current.lane]?.name}` : ''} = ${current.text}${current.wanted === undefined ? '' : `, expected ${current.wanted}`}`;

  return (
    <ViewerFrame
      read={read}
      readout={readout}
      problem={problem}
      controls={
        <>
          <Checkbox
            label="Hex"
            checked={hex}
            disabled={Boolean(numbers.minus)}
            onChange={(checked) => update({ hex: checked })}
          />
          <TextField
            className="go-to"
            label="Go to index"
            placeholder="Go to index"
            mono
            value=""
            onCommit={goTo}
            onFocus={() => setProblem(undefined)}
          />
        </>
      }
    >
      <div className="data-table">
        <div ref={frame} className="data-table-body" onWheel={onWheel}>
          {drawn && cells && (
            <table
              className="mono"
              role="grid"
              aria-label={`Values of ${numbers.buffer}`}
              aria-readonly
              aria-rowcount={layout.rows + 1}
              aria-colcount={layout.columns + 1}
              aria-activedescendant={current && cursorId}
              tabIndex={0}
              style={{
                width: `min(100%, ${headingPx + drawn.columns * cellPx * widestStretch}px)`,
                lineHeight: `${rowPx}px`,
              }}
              onKeyDown={onKeyDown}
            >
              <thead>
                <tr aria-rowindex={1}>
                  <th scope="col" style={{ width: headingPx }}>
                    index
                  </th>
                  {Array.from({ length: drawn.columns }, (_, column) => (
                    <th key={column} scope="col">
                      {byLane
                        ? lanes[drawn.left + column]?.name
                        : `${layout.kind === 'list' ? '+' : ''}${drawn.left + column}`}
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {cells.map((row, position) => (
                  <tr key={position} aria-rowindex={drawn.top + position + 2}>
                    <th scope="row">{rowHeading(drawn.layout, shape, drawn.top + position)}</th>
                    {row.map(({ index, lane, text, wanted }, column) => (
                      <td
                        key={column}
                        role="gridcell"
                        id={isCursor({ index, lane }) ? cursorId : undefined}
                        aria-selected={isCursor({ index, lane })}
                        className={classes(wanted !== undefined && 'is-wrong')}
                        title={wanted === undefined ? undefined : `Expected ${wanted}`}
                        onClick={() => update({ cursor: { index, lane }, scroll: scrollOf(top, left) })}
                      >
                        {text}
                      </td>
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
          )}
        </div>
        <Scrollbar
          axis="y"
          total={layout.rows}
          visible={rows}
          first={top}
          onScroll={(row) => update({ scroll: scrollOf(row, left) })}
        />
        {layout.columns > columns && (
          <Scrollbar
            axis="x"
            total={layout.columns}
            visible={columns}
            first={left}
            onScroll={(column) => update({ scroll: scrollOf(top, column) })}
          />
        )}
      </div>
    </ViewerFrame>
  );
}
