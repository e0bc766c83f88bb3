import { lazy } from 'react';
import type { Feature } from '../api';
import { exportTrace } from './export-trace';

export default {
  panels: [
    {
      id: 'timeline',
      title: 'Timeline',
      region: 'bottom',
      order: 20,
      shortcut: 'Mod+Shift+T',
      component: lazy(() => import('./timeline-panel')),
    },
  ],
  commands: [
    {
      id: 'timeline.export',
      title: 'Export Timeline Trace…',
      menu: 'File',
      group: '4',
      enabled: ({ lastRun }) => Boolean(lastRun?.run.events.length),
      run: exportTrace,
    },
  ],
} satisfies Feature;
