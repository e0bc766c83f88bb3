import { Timer } from 'lucide-react';
import { lazy } from 'react';
import { type Command, type Feature, refreshCommands, showPanel } from '../api';
import { hasProgramAndDevice } from './can-measure';
import { compareDevices, measurePeaks, runBench, useBench, useBenchSettings } from './store';

const inMenu = { menu: 'Run', group: '3', enabled: hasProgramAndDevice } as const;

const commands: Command[] = [
  { ...inMenu, id: 'run.bench', title: 'Bench', shortcut: 'F7', icon: Timer, toolbar: true, run: runBench },
  {
    ...inMenu,
    id: 'run.coldCache',
    title: 'Bench with a Cold Cache',
    checked: () => useBenchSettings.getState().coldCache,
    run: () => useBenchSettings.setState(({ coldCache }) => ({ coldCache: !coldCache })),
  },
  {
    ...inMenu,
    id: 'run.sweep',
    title: 'Sweep a Var…',
    shortcut: 'Shift+F7',
    run() {
      useBench.setState({ view: 'sweep', wantsSweepValues: true });
      showPanel('bench');
    },
  },
  { ...inMenu, id: 'run.compareDevices', title: 'Compare Devices', shortcut: 'Mod+F7', run: compareDevices },
  { ...inMenu, id: 'run.peaks', title: "Measure the Device's Peaks Again", run: measurePeaks },
];

export default {
  panels: [
    { id: 'bench', title: 'Bench', region: 'bottom', order: 58, component: lazy(() => import('./bench-panel')) },
  ],
  commands,
  activate() {
    useBenchSettings.subscribe(refreshCommands);
  },
} satisfies Feature;
