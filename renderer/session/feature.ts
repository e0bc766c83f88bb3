import { Download, Hammer, Play, Square, StepForward } from 'lucide-react';
import type { Session } from '../../core/session/state';
import { alsoWatch } from '../editor/disk';
import { documentOf, isSameFile, onFileChange, useDocuments } from '../editor/documents';
import { refreshCommands } from '../frame/commands';
import type { Command, Feature } from '../frame/registry';
import { chooseDevice, refreshDevices, setLive } from './choices';
import { buildNow, live, runNow, stop } from './connect';
import { followTabs } from './follow-tabs';
import { loadPad, refreshPad, usePad } from './pad';
import { padCommands } from './pad-commands';
import { mayBePart, partsOf } from './parts';
import { saveProgram } from './save-program';
import './session.css';
import { openStartingFiles } from './start';
import { ActivityStatus, LiveStatus, ResultStatus } from './status';
import { useRunSettings, useSession } from './store';
import { targetCommands } from './target-choices';
import { timeLimitCommands } from './time-limit';

const hasProgram = ({ file, devices }: Session) => file !== undefined && devices !== undefined;

const hasDevice = ({ file, device }: Session) => file !== undefined && device !== undefined;

const commands: Command[] = [
  {
    id: 'run.run',
    title: 'Run',
    menu: 'Run',
    group: '1',
    shortcut: 'Mod+Enter',
    icon: Play,
    enabled: hasProgram,
    run: () => runNow(),
  },
  {
    id: 'run.continue',
    title: 'Continue from Last Result',
    menu: 'Run',
    group: '1',
    shortcut: 'Mod+Shift+Enter',
    icon: StepForward,
    enabled: ({ lastRun }) => lastRun !== undefined,
    run: () => runNow({ continueRun: true }),
  },
  {
    id: 'run.build',
    title: 'Build',
    menu: 'Run',
    group: '1',
    shortcut: 'Mod+B',
    icon: Hammer,
    enabled: hasProgram,
    run: buildNow,
  },
  {
    id: 'run.stop',
    title: 'Stop',
    menu: 'Run',
    group: '1',
    shortcut: 'Shift+F5',
    icon: Square,
    enabled: ({ busy }) => busy !== undefined,
    run: stop,
  },
  {
    id: 'run.live',
    title: 'Live',
    menu: 'Run',
    group: '8',
    shortcut: 'Mod+Alt+L',
    checked: () => useRunSettings.getState().live,
    run: () => setLive(!useRunSettings.getState().live),
  },
  {
    id: 'file.saveProgram',
    title: 'Save PTX / Binary…',
    toolbarTitle: 'Save PTX / binary',
    menu: 'File',
    group: '3',
    shortcut: 'Mod+Alt+B',
    icon: Download,
    toolbar: 'end',
    enabled: hasDevice,
    run: () => saveProgram('binary'),
  },
  {
    id: 'file.saveLibrary',
    title: 'Save as a Library…',
    menu: 'File',
    group: '3',
    enabled: hasDevice,
    run: () => saveProgram('library'),
  },
];

const deviceCommands = () =>
  (useSession.getState().devices?.devices ?? []).map((device): Command => ({
    id: `run.device.${device.index}`,
    title: `${device.name} (${device.platform})`,
    menu: 'Run',
    group: '8',
    submenu: 'Device',
    checked: (session) => session.device?.index === device.index,
    run: () => chooseDevice(device),
  }));

export default {
  commands: () => [...commands, ...padCommands, ...deviceCommands(), ...targetCommands(), ...timeLimitCommands()],
  statusItems: [
    { id: 'result', side: 'left', order: 10, component: ResultStatus },
    { id: 'activity', side: 'left', order: 20, component: ActivityStatus },
    { id: 'live', side: 'right', order: 80, component: LiveStatus },
  ],
  activate() {
    onFileChange((path, cause) => {
      if (isSameFile(path, usePad.getState().path)) refreshPad();
      if (mayBePart(useSession.getState(), path)) live.onEdit(cause);
    });
    const reloadPad = () => {
      refreshPad();
      void loadPad()?.then(refreshPad);
    };
    useSession.subscribe((session, before) => {
      if (session.file !== before.file) reloadPad();
      if (session.files !== before.files) alsoWatch(session.files ? partsOf(session) : []);
    });
    useDocuments.subscribe(({ documents }, before) => {
      // Closing the pad's tab without saving drops it, while its program stays open.
      const { path = '' } = usePad.getState();
      const wasHeld = () => Object.keys(before.documents).some((other) => isSameFile(other, path));
      if (documents !== before.documents && !documentOf(path) && wasHeld()) reloadPad();
    });
    useRunSettings.subscribe(refreshCommands);
    followTabs();
    void openStartingFiles().finally(() => useDocuments.setState({ hasStarted: true }));
    void refreshDevices({ refresh: false });
  },
} satisfies Feature;
