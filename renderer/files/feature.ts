import { lazy } from 'react';
import type { Feature } from '../api';

export default {
  panels: [
    {
      id: 'files',
      title: 'Files',
      region: 'left',
      order: 30,
      shortcut: 'Mod+4',
      component: lazy(() => import('./files-panel')),
    },
  ],
} satisfies Feature;
