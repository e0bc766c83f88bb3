import { lazy } from 'react';
import { type Feature, type Session, showPanel } from '../api';
import { exportShown, goToMismatch } from './actions';
import { shownBuffer } from './store';

const hasMismatch = (session: Session) => shownBuffer(session)?.result.comparison?.passed === false;

export default {
  panels: [
    {
      id: 'buffers',
      title: 'Buffers',
      region: 'bottom',
      order: 10,
      shortcut: 'Mod+9',
      component: lazy(() => import('./buffers-panel')),
    },
  ],
  commands: [
    {
      id: 'buffers.export',
      title: 'Export Buffer…',
      menu: 'File',
      group: '4',
      enabled: (session) => shownBuffer(session) !== undefined,
      run: exportShown,
    },
    {
      id: 'buffers.nextMismatch',
      title: 'Go to Next Mismatch',
      menu: 'Edit',
      group: '3',
      shortcut: 'Alt+M',
      enabled: hasMismatch,
      run: () => {
        showPanel('buffers');
        return goToMismatch('next');
      },
    },
  ],
} satisfies Feature;
