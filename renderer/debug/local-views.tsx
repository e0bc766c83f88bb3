import { type PointerEvent, useLayoutEffect, useRef, useState } from 'react';
import { colourAt, cssColour, notFiniteColour } from '../../core/data/colour';
import { intervalOf, placeIn } from '../../core/data/view/interval';
import { coordinatesOf } from '../../core/data/view/position';
import { shortText } from '../../core/data/view/table';
import type { LocalArray } from '../../core/debug/result';
import type { LocalCell } from '../../core/debug/tables';
import { type Pointers, unknownText, valueJson, valueText } from '../../core/debug/values';
import { classes, token, useTheme, VirtualList } from '../ui';
import { useSize } from '../ui/use-size';

interface LocalViewProps {
  array: LocalArray;
  cells: LocalCell[];
  pointers: Pointers;
}

const characterPx = 7.3;
const headingPx = 56;

const rowLength = ({ lengths }: LocalArray) => (lengths.length > 1 ? lengths.at(-1) : undefined);

function describe({ array, cells, pointers }: LocalViewProps, index: number): string {
  const { value, before, hasChanged } = cells[index] ?? {};
  const name =
    array.name +
    coordinatesOf(index, array.lengths)
      .map((at) => `[${at}]`)
      .join('');
  if (!value) return `${name} has not been written`;
  const earlier = before ? `, was ${valueText(before, pointers)}` : ', newly written';
  return `${name} = ${valueText(value, pointers)}${hasChanged ? earlier : ''}`;
}

export function LocalTable(props: LocalViewProps) {
  const { array, cells, pointers } = props;
  const frame = useRef<HTMLDivElement>(null);
  const size = useSize(frame);
  const texts = cells.map(({ value }) => (value ? valueText(value, pointers) : unknownText));
  const cellPx =
    characterPx *
      Math.min(
        48,
        texts.reduce((most, { length }) => Math.max(most, length), 3),
      ) +
    12;
  const fitting = Math.max(1, ((size?.width ?? 0) - headingPx - 12) / cellPx);
  const columns = Math.min(cells.length, rowLength(array) ?? 2 ** Math.floor(Math.log2(Math.min(fitting, 16))));
  const tracks = { gridTemplateColumns: `${headingPx}px repeat(${columns}, ${cellPx}px)` };
  const places = Array.from({ length: columns }, (_, column) => column);
  const row = (number: number) => (
    <div className="local-row mono" style={tracks}>
      <span className="muted">
        {number === 0
          ? ''
          : rowLength(array)
            ? coordinatesOf((number - 1) * columns, array.lengths)
                .slice(0, -1)
                .join(', ')
            : (number - 1) * columns}
      </span>
      {places.map((column) => {
        const index = (number - 1) * columns + column;
        if (number === 0)
          return (
            <span key={column} className="muted">
              {rowLength(array) ? column : `+${column}`}
            </span>
          );
        const cell = cells[index];
        return (
          cell && (
            <span
              key={column}
              className={classes('truncate', cell.hasChanged && 'local-changed', !cell.value && 'muted')}
              title={describe(props, index)}
            >
              {texts[index]}
            </span>
          )
        );
      })}
    </div>
  );
  return (
    <div ref={frame} className="fill">
      {size && (
        <VirtualList label={`Values of ${array.name}`} count={1 + Math.ceil(cells.length / columns)} row={row} />
      )}
    </div>
  );
}

/** Coloured by each element's first lane. A cell that changed has a dot. */
export function LocalPicture(props: LocalViewProps) {
  const { array, cells, pointers } = props;
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const [hovered, setHovered] = useState<number>();
  const [size, theme] = [useSize(frame), useTheme()];
  const columns = Math.min(cells.length, rowLength(array) ?? 2 ** Math.ceil(Math.log2(4 * cells.length) / 2));
  const rows = Math.ceil(cells.length / columns);
  const side = size ? Math.max(1, Math.min(32, Math.floor(size.width / columns), Math.floor(size.height / rows))) : 1;
  const numbers = cells.map(({ value }) => (value ? Number([valueJson(value, pointers)].flat()[0] ?? NaN) : null));
  const interval = intervalOf([numbers.map((number) => (Number.isFinite(number) ? number : null))]);

  useLayoutEffect(() => {
    const context = canvas.current?.getContext('2d');
    if (!context) return;
    const blank = token('--bg-inset');
    numbers.forEach((number, index) => {
      const [x, y] = [(index % columns) * side, Math.floor(index / columns) * side];
      const share = number !== null && Number.isFinite(number) ? placeIn(interval, number) : undefined;
      context.fillStyle =
        share === undefined ? (number === null ? blank : notFiniteColour) : cssColour(colourAt('heat', share));
      context.fillRect(x, y, side, side);
      context.fillStyle = (share ?? 0) > 0.6 ? '#000000' : '#ffffff';
      const dot = Math.ceil(side / 5);
      if (cells[index]?.hasChanged && side > 2)
        context.fillRect(x + ((side - dot) >> 1), y + ((side - dot) >> 1), dot, dot);
    });
  }, [numbers, interval, cells, columns, side, theme]);

  const hover = ({ nativeEvent: { offsetX, offsetY } }: PointerEvent) =>
    setHovered(Math.floor(offsetY / side) * columns + Math.floor(offsetX / side));
  const legend = `From ${shortText(interval.low)} (dark) to ${shortText(interval.high)} (light), ${columns} in a row. A dot marks a change.`;
  return (
    <>
      <div ref={frame} className="fill local-picture">
        <canvas
          ref={canvas}
          role="img"
          aria-label={`Picture of ${array.name}`}
          width={columns * side}
          height={rows * side}
          onPointerMove={hover}
          onPointerLeave={() => setHovered(undefined)}
        />
      </div>
      <p className="debug-line mono truncate">
        {hovered !== undefined && cells[hovered] ? describe(props, hovered) : legend}
      </p>
    </>
  );
}
