import { Plus } from 'lucide-react';
import { useState } from 'react';
import { splitAssignment } from '../../core/form/field-text';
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
  const typed = splitAssignment(text);
  const add = () => {
    if (!typed) return;
    onAdd(typed.name, typed.value);
    setText('');
  };
  return (
    <div className="add-field">
      <input
        className="field mono grow"
        aria-label={label}
        aria-invalid={!typed && text.trim() !== ''}
        data-draft=""
        placeholder={placeholder}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={({ key }) => key === 'Enter' && add()}
      />
      <IconButton icon={Plus} label="Add" disabled={!typed} onClick={add} />
    </div>
  );
}
