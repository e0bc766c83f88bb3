import { lazy } from 'react';
import type { Feature } from '../api';

export default {
  panels: [
    {
      id: 'options',
      title: 'Options',
      region: 'left',
      order: 20,
      shortcut: 'Mod+3',
      component: lazy(() => import('./options-panel')),
    },
  ],
} satisfies Feature;
