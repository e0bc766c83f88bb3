import { endNs, eventTitle, rateText } from '../../core/data/trace';
import { formatBytes, formatDuration } from '../../core/format';
import type { RunEvent } from '../../core/run/report';
import { VirtualList } from '../ui';

const columns: [title: string, cell: (event: RunEvent) => string][] = [
  ['Queued', (event) => formatDuration(event.queuedNs)],
  ['Submitted', (event) => formatDuration(event.submittedNs)],
  ['Running', (event) => formatDuration(event.startNs)],
  ['Done', (event) => formatDuration(endNs(event))],
  ['Took', (event) => formatDuration(event.durationNs)],
  ['Size', ({ bytes }) => (bytes === undefined ? '' : formatBytes(bytes))],
  ['Rate', rateText],
  ['After', ({ after }) => after.map((index) => index + 1).join(', ')],
];

/** Everything known about an event, in one line. */
export const eventDetails = (event: RunEvent) =>
  columns.flatMap(([title, cell]) => (cell(event) ? [`${title} ${cell(event)}`] : [])).join(' · ');

export function EventName({ event, index }: { event: RunEvent; index: number }) {
  return (
    <span className="event-name truncate">
      <span className="muted">{index + 1}</span> {eventTitle(event)}
    </span>
  );
}

export function TimesTable({ events }: { events: RunEvent[] }) {
  const row = (index: number) => (
    <div className="times-row mono">
      <EventName event={events[index]!} index={index} />
      {columns.map(([title, cell]) => (
        <span key={title} className="truncate">
          <span className="visually-hidden">{title} </span>
          {cell(events[index]!)}
        </span>
      ))}
    </div>
  );
  return (
    <>
      <div className="times-row timeline-head" aria-hidden>
        <span>Command</span>
        {columns.map(([title]) => (
          <span key={title}>{title}</span>
        ))}
      </div>
      <VirtualList label="Times" className="timeline-rows" count={events.length} row={row} />
    </>
  );
}
