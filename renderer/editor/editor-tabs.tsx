import { Binary, FileCode, FileSliders, X } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { fileKind, fileName } from '../../core/pad/names';
import { folderOf } from '../../core/paths';
import { classes, IconButton } from '../ui';
import { isUntitled, useDocuments } from './documents';
import { closeTab } from './lifecycle';
import { revealPosition } from './reveal';

export const fileIcons = { source: FileCode, pad: FileSliders, binary: Binary };

function EditorTab({ path, hasTwin }: { path: string; hasTwin: boolean }) {
  const isActive = useDocuments(({ active }) => active === path);
  const dirty = useDocuments(({ documents }) => documents[path]?.dirty);
  const element = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isActive) element.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [isActive]);
  const Icon = fileIcons[fileKind(path)];
  return (
    <li
      ref={element}
      data-path={path}
      className={classes('editor-tab', isActive && 'is-active', dirty && 'is-dirty')}
      onAuxClick={(event) => event.button === 1 && void closeTab(path)}
    >
      <button
        type="button"
        className="editor-tab-name"
        aria-current={isActive}
        title={isUntitled(path) ? 'Not saved yet' : path}
        onClick={() => void revealPosition({ file: path })}
      >
        <Icon />
        {fileName(path)}
        {hasTwin && <span className="muted">{fileName(folderOf(path))}</span>}
        {dirty && <span className="visually-hidden">, unsaved</span>}
      </button>
      <IconButton icon={X} label={`Close ${fileName(path)}`} onClick={() => void closeTab(path)} />
    </li>
  );
}

export function EditorTabs() {
  const tabs = useDocuments((state) => state.tabs);
  return (
    <ul
      className="editor-tabs"
      aria-label="Open files"
      onWheel={(event) => event.currentTarget.scrollBy(event.deltaY, 0)}
    >
      {tabs.map((path) => (
        <EditorTab
          key={path}
          path={path}
          hasTwin={tabs.some((other) => other !== path && fileName(other) === fileName(path))}
        />
      ))}
    </ul>
  );
}
