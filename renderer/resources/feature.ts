import { lazy } from 'react';
import { type Feature, showPanel } from '../api';
import { useAssembly } from '../assembly/store';

async function sweep(): Promise<void> {
  showPanel('resources');
  await (await import('./sweep-store')).sweep();
}

export default {
  panels: [
    {
      id: 'resources',
      title: 'Resources',
      region: 'side',
      order: 10,
      shortcut: 'Mod+8',
      component: lazy(async () => ({ default: (await import('./resources-panel')).ResourcesPanel })),
    },
  ],
  commands: [
    {
      id: 'nvidia.sweep',
      title: 'Sweep Register Caps',
      menu: 'Run',
      group: '6',
      shortcut: 'Mod+Alt+R',
      enabled: ({ busy }) => !busy && useAssembly.getState().current !== undefined,
      run: sweep,
    },
  ],
} satisfies Feature;
