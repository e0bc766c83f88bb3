import { ArrowUp, Plus, X } from 'lucide-react';
import type { Json } from '../../core/outcome';
import { sourceExtensions } from '../../core/pad/names';
import { textOfValue } from '../../core/form/field-text';
import { applyPadEdits } from '../api';
import { choosePadPath } from '../session/pad';
import { IconButton, Section, TextField } from '../ui';

const sourceFilters = [
  { name: 'OpenCL C', extensions: [...sourceExtensions, 'h'] },
  { name: 'All files', extensions: ['*'] },
];

export const pathLists = {
  includePaths: { title: 'Include paths', hint: 'More folders for #include to search.', dialog: { folder: true } },
  prelude: { title: 'Prelude', hint: 'Files put in front of each source.', dialog: { filters: sourceFilters } },
  sources: { title: 'Sources', hint: 'Several are compiled apart, then linked.', dialog: { filters: sourceFilters } },
  libraries: {
    title: 'Libraries',
    hint: 'Saved libraries to link with.',
    dialog: { filters: [{ name: 'OpenCL library', extensions: ['cllib'] }] },
  },
};

export function PathList({ name, written }: { name: keyof typeof pathLists; written?: Json }) {
  const { title, hint, dialog } = pathLists[name];
  const paths = Array.isArray(written) ? written.map(textOfValue) : [];
  const set = (index: number, value?: string) =>
    void applyPadEdits([{ path: value === undefined && paths.length === 1 ? [name] : [name, index], value }]);
  const moveUp = (index: number) =>
    void applyPadEdits([
      { path: [name, index - 1], value: paths[index] },
      { path: [name, index], value: paths[index - 1] },
    ]);
  const add = async () => {
    const path = await choosePadPath(dialog);
    if (path && !paths.includes(path)) set(-1, path);
  };
  const canRemove = name !== 'sources' || paths.length > 1;
  return (
    <Section title={title} actions={<IconButton icon={Plus} label={`Add to ${title}`} onClick={() => void add()} />}>
      {paths.length === 0 && <p className="muted">{hint}</p>}
      {paths.map((path, index) => (
        <div key={index} className="add-field path-row">
          <TextField
            mono
            className="grow"
            label={`${title} ${index + 1}`}
            title={path}
            value={path}
            onCommit={(text) => (text.trim() || canRemove) && set(index, text.trim() || undefined)}
          />
          {index > 0 && <IconButton icon={ArrowUp} label={`Move ${path} up`} onClick={() => moveUp(index)} />}
          <IconButton icon={X} label={`Remove ${path}`} disabled={!canRemove} onClick={() => set(index)} />
        </div>
      ))}
    </Section>
  );
}
