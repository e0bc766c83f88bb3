import type { Feature } from '../api';
import { LaunchPanel } from './launch-panel';

export default {
  panels: [{ id: 'launch', title: 'Launch', region: 'left', order: 10, shortcut: 'Mod+2', component: LaunchPanel }],
} satisfies Feature;
