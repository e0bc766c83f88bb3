import { ChevronLeft, ChevronRight } from 'lucide-react';
import { formatCount } from '../../core/format';
import { IconButton, TextField } from '../ui';

interface CounterProps {
  /** Such as `turn of the loop on line 4`. */
  label: string;
  value: number;
  count: number;
  /** How far an arrow moves. */
  stride?: number;
  onChange: (value: number) => void;
}

/** Picks one of `count` things, from 0. A number beyond them picks the last. */
export function Counter({ label, value, count, stride = 1, onChange }: CounterProps) {
  function commit(text: string) {
    const number = Number(text.replace(/[,_\s]/g, ''));
    if (text.trim() && Number.isFinite(number)) onChange(Math.max(0, Math.min(count - 1, Math.floor(number))));
  }
  return (
    <span className="debug-counter">
      <IconButton
        icon={ChevronLeft}
        label={`Previous ${label}`}
        disabled={value <= 0}
        onClick={() => onChange(value - stride)}
      />
      <TextField
        mono
        label={label}
        value={String(value)}
        style={{ width: `${String(count).length + 3}ch` }}
        onCommit={commit}
      />
      <IconButton
        icon={ChevronRight}
        label={`Next ${label}`}
        disabled={value + stride >= count}
        onClick={() => onChange(value + stride)}
      />
      <span className="muted truncate">of 0–{formatCount(Math.max(0, count - 1))}</span>
    </span>
  );
}
