import { Pin } from 'lucide-react';
import { lazy } from 'react';
import { assemblyFormats } from '../../core/contract/nvidia';
import { describeUnresolved } from '../../core/nvidia/unresolved';
import { type Command, type Feature, refreshCommands } from '../api';
import { listProblems } from '../problems/store';
import { chooseCompiler, compilerChoices } from './compiler-choices';
import { formatNames, saveAssembly } from './save';
import { pinCurrent, useAssembly, useAssemblySettings } from './store';

const saveCommands = [false, true].flatMap((lineInfo) =>
  assemblyFormats.map((format): Command => ({
    id: `nvidia.save.${format}${lineInfo ? '.lines' : ''}`,
    title: `${formatNames[format]}${lineInfo ? ' with Source Paths and Lines' : ''}…`,
    menu: 'File',
    group: '3',
    submenu: 'Save NVIDIA Code',
    enabled: ({ file }) => file !== undefined,
    run: () => saveAssembly(format, lineInfo),
  })),
);

const toggle = (id: string, title: string, key: 'raw' | 'allKernels'): Command => ({
  id,
  title,
  menu: 'View',
  group: '5',
  checked: () => useAssemblySettings.getState()[key],
  run: () => useAssemblySettings.setState((settings) => ({ [key]: !settings[key] })),
});

function compilerCommands(): Command[] {
  const { chosen, options } = compilerChoices();
  return options.map(({ value, label }) => ({
    id: `nvidia.target.${value}`,
    title: label,
    menu: 'View',
    group: '5',
    submenu: 'NVIDIA Target',
    checked: () => value === chosen,
    run: () => chooseCompiler(value),
  }));
}

export default {
  panels: [
    {
      id: 'ptx',
      title: 'PTX',
      region: 'right',
      order: 10,
      shortcut: 'Mod+5',
      component: lazy(async () => ({ default: (await import('./listing-panel')).PtxPanel })),
    },
    {
      id: 'sass',
      title: 'SASS',
      region: 'right',
      order: 20,
      shortcut: 'Mod+6',
      component: lazy(async () => ({ default: (await import('./listing-panel')).SassPanel })),
    },
    {
      id: 'diff',
      title: 'Diff',
      region: 'right',
      order: 30,
      shortcut: 'Mod+7',
      component: lazy(async () => ({ default: (await import('./diff-panel')).DiffPanel })),
    },
  ],
  commands: () => [
    ...saveCommands,
    ...compilerCommands(),
    toggle('nvidia.raw', 'Directives in PTX and SASS', 'raw'),
    toggle('nvidia.allKernels', 'All Kernels in PTX and SASS', 'allKernels'),
    {
      id: 'nvidia.pin',
      title: 'Pin This Build for Diff',
      menu: 'Run',
      group: '6',
      shortcut: 'Mod+Alt+P',
      icon: Pin,
      enabled: () => !!useAssembly.getState().current,
      run: pinCurrent,
    },
    {
      id: 'nvidia.unpin',
      title: 'Unpin the Build',
      menu: 'Run',
      group: '6',
      enabled: () => !!useAssembly.getState().pinned,
      run: () => useAssembly.setState({ pinned: undefined }),
    },
  ],
  activate() {
    useAssemblySettings.subscribe(refreshCommands);
    useAssembly.subscribe((now, before) => {
      const [unresolved, earlier] = [now, before].map(({ current, failure }) =>
        failure ? undefined : current?.unresolved,
      );
      if (unresolved === earlier) return;
      listProblems(
        'offline',
        unresolved ? [{ severity: 'warning', origin: 'build', message: describeUnresolved(unresolved) }] : [],
      );
    });
    useAssembly.subscribe(
      (now, before) =>
        (!now.current !== !before.current || !now.pinned !== !before.pinned || now.tools !== before.tools) &&
        refreshCommands(),
    );
  },
} satisfies Feature;
