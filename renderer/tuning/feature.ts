import { SlidersHorizontal } from 'lucide-react';
import { lazy } from 'react';
import type { Command, Feature } from '../api';
import { hasProgramAndDevice } from '../bench/can-measure';
import { adopt, exportResults, runTune, shownTuning } from './store';

const inMenu = { menu: 'Run', group: '4', enabled: hasProgramAndDevice } as const;

const commands: Command[] = [
  {
    ...inMenu,
    id: 'run.tune',
    title: 'Tune',
    shortcut: 'F9',
    icon: SlidersHorizontal,
    toolbar: true,
    run: () => runTune(false),
  },
  { ...inMenu, id: 'run.resumeTune', title: 'Resume Tuning', shortcut: 'Shift+F9', run: () => runTune(true) },
  {
    ...inMenu,
    id: 'run.adoptBest',
    title: 'Adopt the Best Configuration',
    shortcut: 'Mod+F9',
    enabled: (session) => shownTuning(session)?.tune?.best !== undefined,
    run() {
      const best = shownTuning()?.tune?.best;
      return best && adopt(best);
    },
  },
  ...(['csv', 'json'] as const).map((format): Command => ({
    ...inMenu,
    id: `run.exportTuning.${format}`,
    title: `${format.toUpperCase()}…`,
    submenu: 'Export Tuning Results',
    enabled: (session) => shownTuning(session)?.tune !== undefined,
    run: () => exportResults(format),
  })),
];

export default {
  panels: [
    { id: 'tuning', title: 'Tuning', region: 'bottom', order: 70, component: lazy(() => import('./tuning-panel')) },
  ],
  commands,
} satisfies Feature;
