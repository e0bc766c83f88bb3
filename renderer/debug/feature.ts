import { Bug } from 'lucide-react';
import { lazy } from 'react';
import { type Command, type Feature, onFileChange, type Session, useSession, whenMonacoLoads } from '../api';
import { endDebugging, moveItem, moveTurn, panelIds, startDebugging, watchSelection } from './actions';
import './debug.css';
import { keepEditorMarks } from './editor-marks';
import { registerValueHover } from './hover';
import { followSoon } from './requests';
import { stepCommands } from './step-commands';
import { useDebug } from './store';

const canDebug = ({ file, device }: Session) => file !== undefined && device !== undefined;
const hasTrace = () => useDebug.getState().shown !== undefined;

const whileDebugging: Omit<Command, 'menu'>[] = [
  {
    id: 'debug.watch',
    title: 'Watch Selection',
    submenu: undefined,
    shortcut: 'Alt+W',
    enabled: canDebug,
    run: watchSelection,
  },
  ...stepCommands,
  { id: 'debug.nextTurn', title: 'Next Turn', shortcut: 'Alt+PageDown', run: () => moveTurn(1) },
  { id: 'debug.previousTurn', title: 'Previous Turn', shortcut: 'Alt+PageUp', run: () => moveTurn(-1) },
  { id: 'debug.nextItem', title: 'Next Work-Item', shortcut: 'Alt+I', run: () => moveItem(1) },
  { id: 'debug.previousItem', title: 'Previous Work-Item', shortcut: 'Alt+Shift+I', run: () => moveItem(-1) },
  {
    id: 'debug.end',
    title: 'End Debugging',
    shortcut: 'Mod+Shift+F5',
    enabled: () => useDebug.getState().isOn,
    run: endDebugging,
  },
];

const inBottom = { region: 'bottom', startsClosed: true } as const;

export default {
  panels: [
    {
      id: panelIds.debug,
      title: 'Debug',
      region: 'left',
      order: 40,
      startsClosed: true,
      component: lazy(() => import('./debug-panel')),
    },
    {
      ...inBottom,
      id: panelIds.watches,
      title: 'Watches',
      order: 90,
      component: lazy(() => import('./watches-panel')),
    },
    {
      ...inBottom,
      id: panelIds.local,
      title: 'Local Memory',
      order: 91,
      component: lazy(() => import('./local-panel')),
    },
    { ...inBottom, id: panelIds.writes, title: 'Writes', order: 92, component: lazy(() => import('./writes-panel')) },
  ],
  commands: [
    {
      id: 'run.debug',
      title: 'Debug',
      menu: 'Run',
      group: '2',
      shortcut: 'F5',
      icon: Bug,
      toolbar: true,
      enabled: canDebug,
      run: startDebugging,
    },
    ...whileDebugging.map((command): Command => ({
      menu: 'Run',
      group: '2',
      submenu: 'Debugger',
      enabled: hasTrace,
      ...command,
    })),
  ],
  activate() {
    keepEditorMarks();
    whenMonacoLoads(registerValueHover);
    const pause = () => useDebug.getState().isOn && useDebug.setState({ isPaused: true });
    // As with Live, text that the user did not write here never runs unasked, and nothing does on a new device.
    onFileChange((_, cause) => cause === 'disk' && pause());
    useSession.subscribe((session, before) => {
      if (session.file !== before.file) endDebugging();
      if (session.device !== before.device || (session.wasStopped && !before.wasStopped)) pause();
      followSoon();
    });
  },
} satisfies Feature;
