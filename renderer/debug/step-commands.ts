import { ArrowDownToDot, ArrowUpFromDot, CornerLeftUp, RedoDot, UndoDot } from 'lucide-react';
import { step } from './cursor';

/** F11 alone belongs to full screen. */
export const stepCommands = [
  { id: 'debug.stepBack', title: 'Step Back', shortcut: 'Mod+F10', icon: UndoDot, run: () => step('over', -1) },
  { id: 'debug.stepOver', title: 'Step Over', shortcut: 'F10', icon: RedoDot, run: () => step('over', 1) },
  { id: 'debug.stepInto', title: 'Step Into', shortcut: 'Mod+F11', icon: ArrowDownToDot, run: () => step('into', 1) },
  { id: 'debug.stepOut', title: 'Step Out', shortcut: 'Shift+F11', icon: ArrowUpFromDot, run: () => step('out', 1) },
  {
    id: 'debug.stepBackInto',
    title: 'Step Back Into',
    shortcut: 'Mod+Shift+F11',
    icon: CornerLeftUp,
    run: () => step('into', -1),
  },
];
