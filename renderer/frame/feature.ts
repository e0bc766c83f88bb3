import { LayoutDashboard } from 'lucide-react';
import { themeChoices } from '../../core/contract/app';
import { host, startup } from '../host/bridge';
import { createSetting } from '../host/settings';
import { showTheme } from '../ui/theme';
import { dismissToasts, toast } from '../ui/toasts';
import { connectCommands, refreshCommands } from './commands';
import { onContextMenu } from './context-menu';
import { canClosePanel, closePanel, isPanelMaximised, resetLayout, showPanel, toggleMaximised } from './layout';
import { showPalette } from './palette';
import { allPanels, type Command, type Feature, type Region } from './registry';

const useAppearance = createSetting<{ theme: (typeof themeChoices)[number] }>('appearance', { theme: 'system' });
const themeTitles = { system: 'Follow the System', light: 'Light', dark: 'Dark' };
const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

function applyTheme(): void {
  const { theme } = useAppearance.getState();
  showTheme(theme === 'system' ? (systemIsDark.matches ? 'dark' : 'light') : theme);
}

const regionsInMenu: Region[] = ['editor', 'left', 'right', 'side', 'bottom'];

const panelsInMenuOrder = () =>
  regionsInMenu.flatMap((region) => allPanels().filter((panel) => panel.region === region));

const commands = (): Command[] => [
  {
    id: 'view.palette',
    title: 'Command Palette…',
    menu: 'View',
    group: '1',
    shortcut: 'Mod+Shift+P',
    run: showPalette,
  },
  ...panelsInMenuOrder().map(({ id, title, shortcut }): Command => ({
    id: `view.${id}`,
    title: title.replace(/ \w/g, (start) => start.toUpperCase()),
    submenu: 'Show',
    menu: 'View',
    group: '2',
    shortcut,
    run: () => showPanel(id, { focus: true }),
  })),
  {
    id: 'view.maximisePanel',
    title: 'Maximise This Panel',
    menu: 'View',
    group: '3',
    shortcut: 'Mod+Alt+M',
    checked: isPanelMaximised,
    run: toggleMaximised,
  },
  {
    id: 'view.closePanel',
    title: 'Close This Panel',
    menu: 'View',
    group: '3',
    enabled: canClosePanel,
    run: closePanel,
  },
  { id: 'view.dismissToasts', title: 'Dismiss Notifications', menu: 'View', group: '3', run: dismissToasts },
  {
    id: 'view.resetLayout',
    title: 'Reset Layout',
    menu: 'View',
    group: '7',
    icon: LayoutDashboard,
    run: () => resetLayout(),
  },
  ...themeChoices.map((theme): Command => ({
    id: `view.theme.${theme}`,
    title: themeTitles[theme],
    menu: 'View',
    group: '7',
    submenu: 'Theme',
    checked: () => useAppearance.getState().theme === theme,
    run: () => useAppearance.setState({ theme }),
  })),
];

export default {
  commands,
  activate() {
    applyTheme();
    systemIsDark.addEventListener('change', applyTheme);
    useAppearance.subscribe(({ theme }) => {
      applyTheme();
      refreshCommands();
      void host.setTheme(theme);
    });
    connectCommands();
    window.addEventListener('contextmenu', onContextMenu, { capture: true });
    for (const message of startup.warnings) toast({ tone: 'warning', message });
    window.addEventListener('unhandledrejection', ({ reason }: { reason: unknown }) => {
      // Monaco rejects the work that it cancels.
      if (reason instanceof Error && reason.name === 'Canceled') return;
      toast({
        tone: 'danger',
        message: 'Something went wrong inside CLPad. Your text is safe.',
        detail: String(reason),
      });
    });
  },
} satisfies Feature;
