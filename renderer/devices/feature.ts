import { lazy } from 'react';
import { type Feature, refreshDevices } from '../api';

export default {
  panels: [
    {
      id: 'devices',
      title: 'Devices',
      region: 'bottom',
      order: 90,
      shortcut: 'Mod+Shift+D',
      component: lazy(() => import('./devices-panel')),
    },
  ],
  commands: [
    { id: 'devices.refresh', title: 'Look for Devices Again', menu: 'Run', group: '9', run: () => refreshDevices() },
  ],
} satisfies Feature;
