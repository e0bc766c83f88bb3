import { Layers } from 'lucide-react';
import { lazy } from 'react';
import type { Feature } from '../api';
import { buildEverywhere } from './store';

export default {
  panels: [
    {
      id: 'everywhere',
      title: 'All devices',
      region: 'bottom',
      order: 80,
      startsClosed: true,
      component: lazy(() => import('./everywhere-panel')),
    },
  ],
  commands: [
    {
      id: 'run.buildEverywhere',
      title: 'Build on All Devices',
      menu: 'Run',
      group: '2',
      shortcut: 'Mod+Shift+B',
      icon: Layers,
      enabled: ({ file, device }) => file !== undefined && device !== undefined,
      run: buildEverywhere,
    },
  ],
} satisfies Feature;
