import { Plus } from 'lucide-react';
import { useState } from 'react';
import { IconButton } from './controls';

/** A row that takes `NAME=value`, or a name alone. */
export function AddField({
  label,
  placeholder,
  onAdd,
}: {
  label: string;
  placeholder: string;
  onAdd: (name: string, value: string) => void;
}) {
  const [text, setText] = useState('');
  const add = () => {
    const [, name, value = ''] = /^\s*([^=\s(]+(?:\([^)]*\))?)\s*=?\s*(.*)$/.exec(text) ?? [];
    if (name) onAdd(name, value.trim());
    setText('');
  };
  return (
    <div className="add-field">
      <input
        className="field mono grow"
        aria-label={label}
        data-draft=""
        placeholder={placeholder}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={({ key }) => key === 'Enter' && add()}
      />
      <IconButton icon={Plus} label="Add" disabled={text.trim() === ''} onClick={add} />
    </div>
  );
}
