import { lazy } from 'react';
import type { Feature } from '../api';
import { hasProgramAndDevice } from '../bench/can-measure';
import { readCounters, saveReport } from './store';

export default {
  panels: [
    {
      id: 'counters',
      title: 'Counters',
      region: 'bottom',
      order: 57,
      startsClosed: true,
      component: lazy(() => import('./counters-panel')),
    },
  ],
  commands: [
    {
      id: 'run.counters',
      title: 'Read Hardware Counters',
      menu: 'Run',
      group: '3',
      enabled: hasProgramAndDevice,
      run: readCounters,
    },
    {
      id: 'nvidia.save.report',
      title: 'Nsight Compute Report…',
      menu: 'File',
      group: '3',
      submenu: 'Save NVIDIA Code',
      enabled: hasProgramAndDevice,
      run: saveReport,
    },
  ],
} satisfies Feature;
