import { Flame } from 'lucide-react';
import { lazy } from 'react';
import { profiling } from '../../core/session/task';
import { type Command, type Feature, refreshCommands, resultOf, type Session, whenMonacoLoads } from '../api';
import { hasProgramAndDevice } from '../bench/can-measure';
import { clearProfile, keepsProfiling, pinBaseline, runProfile, setLiveProfile, useProfileView } from './store';

const inMenu = { menu: 'Run', group: '3', enabled: hasProgramAndDevice } as const;
const hasProfile = (session: Session) => resultOf(session, profiling)?.profile !== undefined;

const commands: Command[] = [
  {
    ...inMenu,
    id: 'run.profile',
    title: 'Profile',
    shortcut: 'F4',
    icon: Flame,
    toolbar: true,
    run: () => runProfile(),
  },
  { ...inMenu, id: 'run.profileFull', title: 'Profile Without Sampling', run: () => runProfile({ full: true }) },
  {
    ...inMenu,
    id: 'run.pinProfile',
    title: 'Pin the Profile as a Baseline',
    enabled: (session) => hasProfile(session) || useProfileView.getState().baseline !== undefined,
    checked: () => useProfileView.getState().baseline !== undefined,
    run: () => pinBaseline(!useProfileView.getState().baseline),
  },
  { ...inMenu, id: 'run.clearProfile', title: 'Clear the Profile', enabled: hasProfile, run: clearProfile },
  {
    id: 'run.liveProfile',
    title: 'Live Profile',
    menu: 'Run',
    group: '8',
    checked: () => keepsProfiling(),
    run: () => setLiveProfile(!keepsProfiling()),
  },
];

export default {
  panels: [
    {
      id: 'profile',
      title: 'Profile',
      region: 'bottom',
      order: 56,
      startsClosed: true,
      component: lazy(() => import('./profile-panel')),
    },
  ],
  commands,
  activate() {
    useProfileView.subscribe(({ baseline }, before) => baseline !== before.baseline && refreshCommands());
    whenMonacoLoads(() => void import('./source-marks').then(({ connectSourceMarks }) => connectSourceMarks()));
  },
} satisfies Feature;
