import { FileCode, FilePlus, FolderOpen, Search, X } from 'lucide-react';
import { use, useEffect, useRef } from 'react';
import logo from '../../assets/icons/icon.svg';
import { fileName } from '../../core/pad/names';
import { folderOf } from '../../core/paths';
import { activeEditor, runCommand, useDocuments, useSession } from '../api';
import { newFile, openFiles, useRecent } from '../editor/open';
import { shortcutText } from '../frame/commands';
import { uncover } from '../frame/layout';
import { host } from '../host/bridge';
import { IconButton, Notice } from '../ui';
import { openExample } from './open-example';
import './welcome.css';

const shownRecentFiles = 6;

const listedExamples = host.listExamples();

const starts = [
  { command: 'file.new', title: 'New kernel', shortcut: 'Mod+N', icon: FilePlus },
  { command: 'file.open', title: 'Open a file', shortcut: 'Mod+O', icon: FolderOpen },
  { command: 'view.palette', title: 'All commands', shortcut: 'Mod+Shift+P', icon: Search },
];

function close(): void {
  uncover();
  activeEditor()?.focus();
}

function Gallery() {
  return (
    <ul className="gallery">
      {use(listedExamples).map(({ id, title, summary, pictureUrl }) => (
        <li key={id}>
          <button type="button" className="example" onClick={() => void openExample(id)}>
            <span className="example-picture">{pictureUrl ? <img src={pictureUrl} alt="" /> : <FileCode />}</span>
            <strong>{title}</strong>
            <span className="muted">{summary}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}

export default function Welcome() {
  const recent = useRecent(({ files }) => files).slice(0, shownRecentFiles);
  const canClose = useDocuments(({ tabs }) => tabs.length > 0);
  const devices = useSession((session) => session.devices);
  const page = useRef<HTMLElement>(null);
  useEffect(() => page.current?.focus(), []);

  return (
    <section
      ref={page}
      className="welcome"
      aria-label="Welcome"
      tabIndex={-1}
      onKeyDown={({ key }) => key === 'Escape' && canClose && close()}
      onPaste={({ clipboardData }) => void newFile(clipboardData.getData('text/plain'))}
    >
      {canClose && <IconButton className="welcome-close" icon={X} label="Back to the editor" onClick={close} />}
      <div className="welcome-columns">
        <div className="welcome-start">
          <div>
            <img src={logo} alt="" width={48} height={48} />
            <h2 className="welcome-title">CLPad</h2>
            <p className="muted">
              Paste or drop an OpenCL kernel, and see what it computes and how fast. No host code.
            </p>
          </div>
          {devices?.devices.length === 0 && (
            <Notice tone="warning">{devices.problems.map(({ message }) => message).join('\n')}</Notice>
          )}
          <ul>
            {starts.map(({ command, title, shortcut, icon: Icon }) => (
              <li key={command}>
                <button type="button" className="welcome-link row" onClick={() => runCommand(command)}>
                  <Icon />
                  <span className="grow">{title}</span>
                  <kbd>{shortcutText(shortcut)}</kbd>
                </button>
              </li>
            ))}
          </ul>
          {recent.length > 0 && (
            <div>
              <h3>Recent</h3>
              <ul>
                {recent.map((file) => (
                  <li key={file}>
                    <button
                      type="button"
                      className="welcome-link row"
                      title={file}
                      onClick={() => void openFiles([file])}
                    >
                      <span className="truncate">{fileName(file)}</span>
                      <span className="muted truncate grow">{fileName(folderOf(file))}</span>
                    </button>
                  </li>
                ))}
              </ul>
            </div>
          )}
        </div>
        <div>
          <h3>
            Examples <span className="muted">open as copies, so change anything</span>
          </h3>
          <Gallery />
        </div>
      </div>
    </section>
  );
}
