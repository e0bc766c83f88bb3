import { ChevronDown, ChevronRight } from 'lucide-react';
import { useState } from 'react';
import { partCount, partsOf, type Pointers, unknownText, type Value, valueText } from '../../core/debug/values';
import { callStack, variablesAt } from '../../core/debug/variables';
import { formatCount } from '../../core/format';
import { revealPosition, showPanel } from '../api';
import { classes, Section, Select } from '../ui';
import { panelIds } from './actions';
import { type Shown, useDebug } from './store';

const mostParts = 256;
/** A longer value starts expanded, if it has few parts. */
const charactersThatFit = 20;

interface RowProps {
  name: string;
  value: Value;
  /** At the step before. */
  before?: Value;
  typeText?: string;
  pointers: Pointers;
}

const differs = (a: Value, b: Value | undefined) =>
  a.bytes.some((byte, at) => a.known?.[at] !== 0 && (byte !== b?.bytes[at] || b.known?.[at] === 0));

function Row({ name, value, before, typeText = value.type.name, pointers }: RowProps) {
  const [text, count] = [valueText(value, pointers), partCount(value)];
  const [wanted, setOpen] = useState<boolean>();
  const isOpen = count > 0 && (wanted ?? (count <= 8 && text.length > charactersThatFit));
  const Arrow = isOpen ? ChevronDown : ChevronRight;
  const earlier = isOpen && before ? partsOf(before, mostParts) : [];
  const meaning = text === unknownText ? 'It has not been set, or was set in turns that were not recorded.' : text;
  return (
    <li>
      <div className="variable mono" title={`${typeText}\n${meaning}`}>
        {count > 0 ? (
          <button type="button" className="variable-name" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            <Arrow />
            {name}
          </button>
        ) : (
          <span className="variable-name">{name}</span>
        )}
        <span className="muted">{isOpen ? ' : ' : ' = '}</span>
        <span className={classes('truncate', isOpen ? 'muted' : differs(value, before) && 'has-changed')}>
          {isOpen ? typeText : text}
        </span>
      </div>
      {isOpen && (
        <ul>
          {partsOf(value, mostParts).map((part, at) => (
            <Row key={part.name} name={part.name} value={part} before={earlier[at]} pointers={pointers} />
          ))}
          {count > mostParts && <li className="muted">and {formatCount(count - mostParts)} more</li>}
        </ul>
      )}
    </li>
  );
}

export function Variables({ shown: { trace, cursor } }: { shown: Shown }) {
  const callsUp = useDebug((state) => state.callsUp);
  const stack = cursor ? callStack(cursor) : [];
  const step = stack[callsUp] ?? cursor;
  if (!step) return null;
  const previous = trace.steps.findLast(({ index, frame }) => index < step.index && frame === step.frame);
  const [now, before] = [variablesAt(trace, step, cursor), variablesAt(trace, previous ?? step)];
  const { kind, position } = step.point;
  const moment =
    callsUp > 0
      ? `on line ${position.line}`
      : { enter: 'at the start', end: 'at the end', step: `before line ${position.line}` }[kind];
  function chooseCall(up: string) {
    useDebug.setState({ callsUp: Number(up) });
    const { point } = stack[Number(up)] ?? {};
    if (point) void revealPosition(point.position, { focus: false });
  }
  return (
    <Section title="Variables" actions={<span className="muted">{moment}</span>}>
      {stack.length > 1 && (
        <Select
          className="debug-calls"
          label="Call"
          value={String(callsUp)}
          options={stack.map(({ frame, point }, up) => ({
            value: String(up),
            label: `${frame.entry.function}, line ${point.position.line}`,
          }))}
          onChange={chooseCall}
        />
      )}
      <ul className="variables" aria-label="Variables">
        {now.map((state) => {
          const { variable } = state;
          const { name, typeText, isShared } = variable;
          if (!isShared)
            return (
              <Row
                key={name}
                {...{ name, typeText }}
                value={state}
                before={before.find((each) => each.variable === variable)}
                pointers={trace.pointers}
              />
            );
          return (
            <li key={name} className="variable mono" title={typeText}>
              <span className="variable-name">{name}</span>
              <span className="muted"> in </span>
              <button type="button" className="link" onClick={() => showPanel(panelIds.local)}>
                local memory
              </button>
            </li>
          );
        })}
      </ul>
    </Section>
  );
}
