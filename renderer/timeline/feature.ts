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
      component: lazy(async () => ({ default: (await import('./timeline-panel')).TimelinePanel })),
    },
  ],
  commands: [
    {
      id: 'timeline.export',
      title: 'Export Timeline Trace…',
      menu: 'File',
      group: 'export',
      enabled: ({ lastRun }) => lastRun !== undefined,
      run: exportTrace,
    },
  ],
} satisfies Feature;
