import { RotateCcw, Sparkles, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Json } from '../../core/outcome';
import { sliderRange, textOfValue, valueOfText } from '../../core/form/field-text';
import { classes, IconButton, TextField } from '../ui';
import type { Field } from './field';

/** `was` is the value of a guess that has just changed. */
export const GuessMark = ({ was }: { was?: Json }) => (
  <span
    className="guess-mark"
    role="img"
    aria-label={was === undefined ? 'guessed' : `guess changed from ${textOfValue(was)}`}
    title={`${was === undefined ? 'Guessed from the kernel' : `This guess changed from ${textOfValue(was)}`}. Edit it to make it yours.`}
  >
    <Sparkles />
  </span>
);

interface RowProps {
  name: string;
  /** What a screen reader calls it, when the name alone is unclear. */
  label?: string;
  title?: string;
  field?: Field;
  /** There is no guess to go back to. */
  removes?: boolean;
  isCode?: boolean;
  /** The control has a line of its own, under the name. */
  isWide?: boolean;
  children: ReactNode;
  below?: ReactNode;
}

export function Row({ name, label = name, title, field, removes, isCode, isWide, children, below }: RowProps) {
  return (
    <div
      className={classes(
        'form-row',
        field?.isGuess && 'is-guess',
        field?.was !== undefined && 'is-changed',
        isWide && 'is-wide',
      )}
    >
      <span className={classes('truncate', isCode ? 'mono' : 'muted')} title={title ?? name}>
        {name}
      </span>
      <div className="row-control">{children}</div>
      {field?.isGuess ? (
        <GuessMark was={field.was} />
      ) : field?.reset ? (
        <IconButton
          icon={removes ? X : RotateCcw}
          label={`${removes ? 'Remove' : 'Reset'} ${label}`}
          onClick={field.reset}
        />
      ) : (
        <span />
      )}
      {below && <div className="row-below">{below}</div>}
    </div>
  );
}

/** Its range follows typed values, and stays put under a drag. */
function Slider({
  label,
  value,
  isInteger,
  field,
}: {
  label: string;
  value: number;
  isInteger: boolean;
  field: Field;
}) {
  const [drag, setDrag] = useState({ anchor: value, isInteger, value });
  const [isHeld, setHeld] = useState(false);
  const base = isHeld || drag.value === value ? drag : { anchor: value, isInteger, value };
  const range = sliderRange(base.anchor, base.isInteger);
  return (
    <input
      type="range"
      aria-label={`${label} slider`}
      {...range}
      value={base.value}
      style={{ '--filled': `${((base.value - range.min) / (range.max - range.min)) * 100}%` } as object}
      onPointerDown={() => {
        setDrag(base);
        setHeld(true);
      }}
      onLostPointerCapture={() => setHeld(false)}
      onBlur={() => setHeld(false)}
      onChange={({ target }) => {
        setDrag({ ...base, value: target.valueAsNumber });
        field.set(target.valueAsNumber, true);
      }}
    />
  );
}

/** What a field holds of an expression and its value together, in the panel's usual width. */
const sharedBoxCharacters = 15;

interface TextRowProps extends Omit<RowProps, 'children' | 'below'> {
  field: Field;
  parse?: (text: string) => Json;
  placeholder?: string;
  /** Offers a slider while the value is a plain number. */
  slider?: 'integer' | 'float';
}

export function TextRow({ parse = valueOfText, placeholder, slider, ...row }: TextRowProps) {
  const { field, name, label = name } = row;
  const text = textOfValue(field.value);
  const resolved = textOfValue(field.resolved);
  const brief =
    typeof field.resolved === 'number' && !Number.isInteger(field.resolved)
      ? String(Number(field.resolved.toPrecision(3)))
      : resolved;
  const showsResolved =
    [field.value].flat().some((part) => typeof part === 'string') && resolved !== '' && resolved !== text;
  const fitsBeside = text.length + brief.length <= sharedBoxCharacters;
  return (
    <Row
      {...row}
      below={
        slider && typeof field.value === 'number' ? (
          <Slider label={label} value={field.value} isInteger={slider === 'integer'} field={field} />
        ) : (
          showsResolved && !fitsBeside && <span className="resolved-below mono truncate">= {brief}</span>
        )
      }
    >
      <span className="value-box" style={{ '--resolved-length': brief.length } as object}>
        <TextField
          mono
          label={label}
          value={text}
          title={showsResolved ? `${text} = ${resolved}` : undefined}
          placeholder={placeholder}
          invalid={field.isInvalid}
          onCommit={(typed) => field.set(typed.trim() === '' ? undefined : parse(typed))}
        />
        {showsResolved && fitsBeside && <span className="resolved mono truncate">{brief}</span>}
      </span>
    </Row>
  );
}
