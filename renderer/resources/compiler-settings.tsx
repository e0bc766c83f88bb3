import { memo } from 'react';
import { applyPadEdits, usePad } from '../api';
import { Select, TextField } from '../ui';

const levels = ['0', '1', '2', '3', '4'];

/** Takes a number or an expression. Empty text removes the setting. */
export function setNvidiaSetting(key: 'maxRegisters' | 'optLevel', text: string): void {
  const value = text.trim() === '' ? undefined : Number.isFinite(Number(text)) ? Number(text) : text;
  void applyPadEdits([{ path: ['nvidia', key], value }]);
}

export const CompilerSettings = memo(function CompilerSettings() {
  const cap = usePad(({ pad }) => String(pad?.nvidia?.maxRegisters ?? ''));
  const level = usePad(({ pad }) => String(pad?.nvidia?.optLevel ?? ''));
  return (
    <div className="compiler-settings">
      <label>
        Register cap
        <TextField
          label="Register cap"
          value={cap}
          placeholder="none"
          onCommit={(text) => setNvidiaSetting('maxRegisters', text)}
        />
      </label>
      <label>
        Optimisation
        <Select
          label="Optimisation level"
          value={level}
          options={[{ value: '', label: 'default' }, ...new Set([...levels, level].filter(Boolean))]}
          onChange={(text) => setNvidiaSetting('optLevel', text)}
        />
      </label>
    </div>
  );
});
