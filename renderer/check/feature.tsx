import { ShieldCheck } from 'lucide-react';
import { lazy } from 'react';
import { checking } from '../../core/session/task';
import { type Feature, type Session, useTask } from '../api';
import { Badge } from '../ui';
import { findLine, keepsChecking, runCheck, setLiveCheck } from './store';

function FindingCount() {
  const { result, isStale } = useTask(checking);
  const count = isStale ? 0 : (result?.run?.findings.length ?? 0);
  return count > 0 && <Badge tone="danger">{count}</Badge>;
}

const enabled = ({ file, devices }: Session) => file !== undefined && devices !== undefined;

export default {
  panels: [
    {
      id: 'check',
      title: 'Check',
      region: 'bottom',
      order: 55,
      shortcut: 'Mod+F6',
      badge: FindingCount,
      component: lazy(() => import('./check-panel')),
    },
  ],
  commands: [
    {
      id: 'run.check',
      title: 'Check',
      menu: 'Run',
      group: '2',
      shortcut: 'F6',
      icon: ShieldCheck,
      toolbar: true,
      enabled,
      run: () => runCheck(),
    },
    {
      id: 'run.checkFull',
      title: 'Check, with the Emulator on Every Group',
      menu: 'Run',
      group: '2',
      shortcut: 'Shift+F6',
      enabled,
      run: () => runCheck({ full: true }),
    },
    { id: 'run.findLine', title: 'Check and Go to the First Finding', menu: 'Run', group: '2', enabled, run: findLine },
    {
      id: 'run.liveCheck',
      title: 'Live Check',
      menu: 'Run',
      group: '8',
      shortcut: 'Mod+Alt+K',
      checked: () => keepsChecking(),
      run: () => setLiveCheck(!keepsChecking()),
    },
  ],
} satisfies Feature;
