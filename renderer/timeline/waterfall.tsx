import { endNs, ratesOf } from '../../core/data/trace';
import { clamp, type Span, ticksOf, timeTickText } from '../../core/data/view/span';
import { formatDuration } from '../../core/format';
import type { RunEvent } from '../../core/run/report';
import { VirtualList } from '../ui';
import { eventDetails, EventName } from './times-table';

const rowPx = 22;

/** Left of the bars, and right of them with the scroll bar. */
export const margins = { leftPx: 340, rightPx: 22 };

interface WaterfallProps {
  events: RunEvent[];
  span: Span;
  barsPx: number;
}

export function Waterfall({ events, span, barsPx }: WaterfallProps) {
  const x = (ns: number) => clamp(((ns - span.start) / span.length) * barsPx, -10, barsPx + 10);
  const ticks = ticksOf(span, Math.max(barsPx / 80, 1));
  const bar = (fromNs: number, toNs: number, height: number, className: string, leastPx = 0) => (
    <rect
      className={className}
      x={x(fromNs)}
      width={Math.max(x(toNs) - x(fromNs), leastPx)}
      y={(rowPx - height) / 2}
      height={height}
    />
  );

  function row(index: number) {
    const event = events[index]!;
    const arrow = (earlier: number) => {
      const [from, to] = [x(endNs(events[earlier] ?? event)), x(event.startNs)];
      const path = `M${from} ${(earlier - index + 0.5) * rowPx}V${rowPx / 2}H${to}m-4 -3l4 3l-4 3`;
      return <path key={earlier} className="dependency" d={path} />;
    };
    return (
      <div className="waterfall-row mono" title={eventDetails(event)}>
        <span className="waterfall-label" style={{ width: margins.leftPx }}>
          <EventName event={event} index={index} />
          <span>{formatDuration(event.durationNs)}</span>
          <span className="muted truncate">{ratesOf(event)[0]}</span>
        </span>
        <svg className={`is-${event.kind}`} width={barsPx} height={rowPx} role="img" aria-label={eventDetails(event)}>
          {ticks.map((ns) => (
            <path key={ns} className="tick" d={`M${Math.round(x(ns)) + 0.5} 0v${rowPx}`} />
          ))}
          {bar(event.queuedNs, event.submittedNs, 2, 'queued')}
          {bar(event.submittedNs, event.startNs, 6, 'submitted')}
          {bar(event.startNs, endNs(event), 12, 'running', 2)}
          {event.after.map(arrow)}
        </svg>
      </div>
    );
  }

  return (
    <>
      <div className="waterfall-row timeline-head" aria-hidden>
        <span className="waterfall-label" style={{ width: margins.leftPx }}>
          <span>Command</span>
          <span>Took</span>
          <span>Rate</span>
        </span>
        <svg width={barsPx + margins.rightPx} height={rowPx}>
          {ticks.map((ns) => (
            <text key={ns} x={x(ns)} y={15} textAnchor={x(ns) < 20 ? 'start' : 'middle'}>
              {timeTickText(ns, ticks)}
            </text>
          ))}
        </svg>
      </div>
      <VirtualList label="Commands" className="timeline-rows" count={events.length} rowHeight={rowPx} row={row} />
    </>
  );
}
