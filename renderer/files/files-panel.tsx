import { Database } from 'lucide-react';
import { fileKind, fileName, padFileOf } from '../../core/pad/names';
import { folderOf, relativePath } from '../../core/paths';
import { revealPosition, useDocuments, useSession } from '../api';
import { documentOf, isSameFile } from '../editor/documents';
import { fileIcons } from '../editor/editor-tabs';
import { host } from '../host/bridge';
import { NoFile } from '../editor/no-file';
import { Badge, Section } from '../ui';
import './files.css';

function FileRow({ path, home, isData }: { path: string; home: string; isData: boolean }) {
  const document = useDocuments(() => documentOf(path));
  const isActive = useDocuments(({ active }) => isSameFile(active, path));
  const Icon = isData ? Database : fileIcons[fileKind(path)];
  const folder = relativePath(home, folderOf(path));
  return (
    <li>
      <button
        type="button"
        className="file-row row"
        aria-current={isActive}
        title={isData ? `Reveal ${path}` : path}
        onClick={() => void (isData ? host.revealInFolder(path) : revealPosition({ file: path }))}
      >
        <Icon />
        <span className="truncate">{fileName(path)}</span>
        <span className="muted truncate grow">{folder !== '.' && folder}</span>
        {document?.dirty ? (
          <Badge tone="warning">unsaved</Badge>
        ) : (
          document && !document.stamp && <Badge title="It is written when you set something">no file yet</Badge>
        )}
      </button>
    </li>
  );
}

export default function FilesPanel() {
  const file = useSession((session) => session.file);
  const files = useSession((session) => session.files);
  if (file === undefined) return <NoFile />;
  const pad = files?.pad ?? padFileOf(file);
  const groups = {
    Program: files?.sources.length ? files.sources : file === pad ? [] : [file],
    Headers: files?.headers ?? [],
    'Pad: launch settings': [pad],
    Data: files?.data ?? [],
  };
  return Object.entries(groups).map(
    ([title, paths]) =>
      paths.length > 0 && (
        <Section key={title} title={title}>
          <ul className="file-list">
            {paths.map((path) => (
              <FileRow key={path} path={path} home={folderOf(pad)} isData={paths === groups.Data} />
            ))}
          </ul>
        </Section>
      ),
  );
}
