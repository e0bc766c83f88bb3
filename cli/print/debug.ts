import { groupOf, isSameItem, itemText } from '../../core/debug/items';
import { noWritesText } from '../../core/debug/remarks';
import type { CellWrites, DebugResult, LocalMemory, WatchResult } from '../../core/debug/result';
import { localCell, localCellCount, mostVisits, visitsHeld, watchCell } from '../../core/debug/tables';
import type { StepValue, Trace } from '../../core/debug/trace';
import { Pointers, unknownText, valueText } from '../../core/debug/values';
import { linesNeverRun, stepValueText, turnsAround } from '../../core/debug/view';
import { formatCount, plural } from '../../core/format';
import { colour, paragraphs, plain, shortPath, table } from './text';

const widestSource = 72;
const shown = { values: 6, items: 32, visits: 8, writes: 40, cells: 256 };

/** The values that one place gave, in order, with the middle of a long list left out. */
function seriesText(values: StepValue[], pointers: Pointers): string {
  const [first] = values;
  const isOneTarget = values.every(({ name, element }) => name === first?.name && element === first.element);
  const textOf = (value: StepValue, at: number) =>
    isOneTarget && at > 0 ? valueText(value, pointers) : stepValueText(value, pointers);
  const most = isOneTarget && first?.type.kind === 'numeric' && first.type.width === 1 ? shown.values : 3;
  if (values.length <= most) return values.map(textOf).join(', ');
  const texts = [...values.slice(0, most - 1).map(textOf), '…', ...values.slice(-1).map((value) => textOf(value, 1))];
  return `${texts.join(', ')} (${formatCount(values.length)} times)`;
}

function groupBy<Item, Key>(items: Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    groups.set(keyOf(item), group);
    group.push(item);
  }
  return groups;
}

function listingText({ sources = [], trace: recorded }: DebugResult, { values, steps, pointers, hit }: Trace): string {
  const keyOf = ({ file, line }: { file: string; line: number }) => `${line}:${file}`;
  const byLine = groupBy(values, ({ position }) => keyOf(position));
  const strays = groupBy(
    steps.filter((step) => step.strays.length > 0),
    ({ point }) => keyOf(point.position),
  );
  let hasMarks = false;
  const listings = sources.flatMap(({ file, firstLine, lines }) => {
    const never = linesNeverRun(recorded, file);
    if (lines.every((_, at) => never.has(firstLine + at))) return [];
    const texts = lines.map((line) => plain(line).replaceAll('\t', '    ').trimEnd());
    const width = texts.reduce((most, { length }) => (length > widestSource ? most : Math.max(most, length)), 0);
    const rows = texts.map((text, at) => {
      const line = firstLine + at;
      const key = keyOf({ file, line });
      const series = [
        ...groupBy(byLine.get(key) ?? [], ({ kind, name, key }) =>
          kind === 'assign' && !name.includes('[') ? name : key,
        ).values(),
      ];
      const stray = strays.get(key)?.[0]?.strays[0];
      const beside = [
        ...series.map((each) => colour.cyan(plain(seriesText(each, pointers)))),
        ...(stray ? [colour.red(plain(stray))] : []),
      ].join('; ');
      const isNever = never.has(line) && text !== '';
      hasMarks ||= isNever;
      const mark = hit && keyOf(hit.point.position) === key ? '>' : isNever ? '-' : ' ';
      const start = `${colour.dim(String(line).padStart(String(firstLine + lines.length).length))} ${mark} `;
      return (
        start + (isNever ? colour.dim(text) : beside ? `${text.padEnd(width)}  ${colour.dim('│')} ${beside}` : text)
      ).trimEnd();
    });
    return [colour.bold(shortPath(file)), ...rows].join('\n');
  });
  return paragraphs(...new Set(listings), hasMarks && colour.dim('The work-item never ran the lines marked -.'));
}

function watchText({ file = '', line, expression, table: own }: WatchResult, chosen: number[]): string {
  if (!own) return '';
  const { launch, items, firstVisit, type } = own;
  const reached = items.filter(({ visits }) => visits > 0);
  const heading = `${colour.bold(plain(expression))} (${plain(type.name)}) before ${shortPath(file)}:${line}, which ${formatCount(reached.length)} of the group's ${plural(items.length, 'work-item')} reached`;
  const pointers = new Pointers(own.objects);
  const columns = Math.min(shown.visits, visitsHeld(own, mostVisits(own)));
  const start = Math.max(
    0,
    reached.findIndex(({ item }) => isSameItem(item, chosen)),
  );
  const from = start - (start % shown.items);
  const rows = reached.slice(from, from + shown.items).map(({ item, visits, place }) => [
    `${isSameItem(item, chosen) ? '> ' : ''}${itemText(item, launch.rank)}`,
    ...Array.from({ length: columns }, (_, column) => {
      const { value, problem = '' } = column < visitsHeld(own, visits) ? watchCell(own, place, column) : {};
      return value ? plain(valueText(value, pointers)) : colour.red(problem);
    }),
  ]);
  const visits = Array.from({ length: columns }, (_, column) => `>Visit ${firstVisit + column}`);
  const isCut = rows.length < reached.length || columns < visitsHeld(own, mostVisits(own));
  return [heading, table(['>Item', ...visits], rows), isCut && colour.dim('--json has every work-item and visit.')]
    .filter(Boolean)
    .join('\n');
}

function writesText(cell: CellWrites, leastRank: number): string {
  const { buffer, index, writes } = cell;
  if (writes.length === 0) return plain(noWritesText(cell));
  const rank = writes.reduce((most, { item = [] }) => Math.max(most, item.findLastIndex(Boolean) + 1), leastRank);
  const rows = writes
    .slice(-shown.writes)
    .map(({ launch, kernel = '', file, line, item, text }) => [
      item ? String(launch) : '',
      plain(kernel),
      file ? `${shortPath(file)}:${line}` : '',
      item ? itemText(item, rank) : '',
      plain(text),
    ]);
  const more = rows.length < writes.length ? `, of which these are the last ${rows.length}` : '';
  return `${colour.bold(plain(`${buffer}[${index}]`))} had ${plural(writes.length, 'write')}${more}\n${table(['>Step', 'Kernel', 'Line', '>Item', 'Value'], rows)}`;
}

function localText(memory: LocalMemory, barrier: number, { pointers }: Trace): string {
  const { position, snapshot } = memory.barriers[barrier - memory.first] ?? {};
  if (memory.arrays.length === 0) return 'This kernel has no local memory.';
  if (barrier >= memory.count)
    return `There is no barrier ${barrier}: the work-item passes ${formatCount(memory.count)}, counted from 0.`;
  if (!position || !snapshot) return `Part of the group never reached barrier ${barrier}. Check says where it went.`;
  const arrays = memory.arrays.map((array) => {
    const count = Math.min(shown.cells, localCellCount(array));
    const last = array.lengths.length > 1 ? (array.lengths.at(-1) ?? 1) : Infinity;
    const width = last <= 17 ? last : 8;
    const cells = Array.from({ length: count }, (_, index) => {
      const { value, hasChanged } = localCell(memory, array, barrier, index);
      const text = value ? plain(valueText(value, pointers)) : unknownText;
      return hasChanged ? colour.yellow(`${text}*`) : `${text} `;
    });
    const rows = Array.from({ length: Math.ceil(count / width) }, (_, row) => [
      colour.dim(String(row * width)),
      ...cells.slice(row * width, (row + 1) * width),
    ]);
    const more = count < localCellCount(array) ? `\n${colour.dim('--json has every element.')}` : '';
    return table([`>${plain(array.name)}`, ...Array.from({ length: width }, (_, at) => `>+${at} `)], rows) + more;
  });
  const heading = `${colour.bold('Local memory')} at barrier ${barrier} of 0 to ${memory.count - 1}, ${shortPath(position.file)}:${position.line}. * has changed since the last, and ? was never written.`;
  return paragraphs(heading, ...arrays);
}

export function debugText(result: DebugResult, trace: Trace, barrier?: number): string {
  const { launch, item, steps, sought, watches, writes, local } = result;
  const { kernel, rank, index } = launch;
  const launches = steps.reduce((sum, step) => sum + step.launches.length, 0);
  const { groupId, localId } = groupOf(item, launch);
  const step = launches > 1 ? `, step ${index} of 0 to ${formatCount(launches - 1)}` : '';
  const heading = `${colour.bold(plain(kernel))}${step}: work-item ${itemText(item, rank)}, which is ${itemText(localId, rank)} in group ${itemText(groupId, rank)}.`;
  const turns = trace.hit ? turnsAround(trace.hit).reverse() : [];
  const moment = turns.map(
    ({ loop, number }) => `turn ${formatCount(number)} of the loop on line ${loop.position.line}`,
  );
  const isMissed = sought?.isFound === false;
  return paragraphs(
    sought?.isFound && plain(sought.message) + (moment.length > 0 ? ` That is in ${moment.join(', and ')}.` : ''),
    !isMissed && heading,
    !isMissed && listingText(result, trace),
    ...watches.map((watch) => watchText(watch, item)),
    local && barrier !== undefined && localText(local, barrier, trace),
    writes && writesText(writes, rank),
  );
}
