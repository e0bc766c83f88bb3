import { lazy } from 'react';
import { type Command, type Feature, refreshCommands, showPanel } from '../api';
import {
  baselineOf,
  clearHistory,
  compareSelected,
  followSession,
  isSelectedPinned,
  restoreSelected,
  togglePinned,
  useHistory,
} from './store';

const inMenu = {
  menu: 'Run',
  group: '5',
  submenu: 'History',
  enabled: () => useHistory.getState().entries.length > 0,
} as const;

const commands: Command[] = [
  {
    ...inMenu,
    id: 'history.compare',
    title: 'Compare Runs',
    shortcut: 'Mod+Alt+C',
    enabled: () => baselineOf(useHistory.getState()) !== undefined,
    run() {
      showPanel('history');
      return compareSelected();
    },
  },
  {
    ...inMenu,
    id: 'history.pin',
    title: 'Pin the Selected Run as Baseline',
    checked: () => isSelectedPinned(useHistory.getState()),
    run: togglePinned,
  },
  { ...inMenu, id: 'history.restore', title: 'Restore the Selected Run', run: restoreSelected },
  { ...inMenu, id: 'history.clear', title: 'Forget These Runs…', run: clearHistory },
];

export default {
  panels: [
    { id: 'history', title: 'History', region: 'bottom', order: 60, component: lazy(() => import('./history-panel')) },
  ],
  commands,
  activate() {
    followSession();
    useHistory.subscribe((state, before) => {
      const hasChanged = !baselineOf(state) !== !baselineOf(before) || !state.entries.length !== !before.entries.length;
      if (hasChanged || isSelectedPinned(state) !== isSelectedPinned(before)) refreshCommands();
    });
  },
} satisfies Feature;
