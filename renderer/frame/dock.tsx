import {
  DockviewReact,
  type IDockviewHeaderActionsProps,
  type IDockviewPanelHeaderProps,
  type IDockviewPanelProps,
} from 'dockview-react';
import { Bug, Maximize2, Minimize2, X } from 'lucide-react';
import { Component, memo, type ReactNode, Suspense, useDeferredValue, useSyncExternalStore } from 'react';
import { useDocuments } from '../editor/documents';
import { Button, Empty, IconButton } from '../ui';
import { refreshCommands } from './commands';
import { attachDock, closePanel } from './layout';
import { allPanels } from './registry';

const panelOf = (id: string) => allPanels().find((panel) => panel.id === id);

/** A bug in one panel must not take the editor, and its unsaved text, off the screen. */
class PanelGuard extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError = (error: Error) => ({ error });

  override render() {
    if (!this.state.error) return this.props.children;
    return (
      <Empty
        icon={Bug}
        title="This panel failed"
        action={<Button onClick={() => this.setState({ error: undefined })}>Try again</Button>}
      >
        {this.state.error.message}
      </Empty>
    );
  }
}

function useDockValue<T>(event: (listener: () => void) => { dispose(): void }, read: () => T): T {
  return useSyncExternalStore((listener) => {
    const subscription = event(listener);
    return () => subscription.dispose();
  }, read);
}

function PanelContent({ api }: IDockviewPanelProps) {
  const isVisible = useDockValue(api.onDidVisibilityChange, () => api.isVisible);
  // At start-up the editor comes first.
  const hasStarted = useDocuments((state) => state.hasStarted);
  const panel = panelOf(api.id);
  // Deferred, a lazy panel appears as soon as it has loaded. React would otherwise hold it back for 300 ms.
  const isShown = useDeferredValue(isVisible && hasStarted, false) || panel?.region === 'editor';
  if (!panel) return null;
  return (
    <div id={`panel-${panel.id}`} role="group" className="panel" aria-label={panel.title} tabIndex={-1}>
      <PanelGuard>
        <Suspense>{isShown && <panel.component />}</Suspense>
      </PanelGuard>
    </div>
  );
}

function PanelTab({ api }: IDockviewPanelHeaderProps) {
  const panel = panelOf(api.id);
  return (
    <span className="panel-tab">
      <span>{panel?.title}</span>
      {panel?.badge && <panel.badge />}
    </span>
  );
}

function GroupActions({ api, containerApi, group, activePanel }: IDockviewHeaderActionsProps) {
  const isMaximized = useDockValue(containerApi.onDidMaximizedGroupChange, () => api.isMaximized());
  return (
    <div className="group-actions">
      <IconButton
        icon={isMaximized ? Minimize2 : Maximize2}
        label={`${isMaximized ? 'Restore' : 'Maximise'} ${activePanel?.title}`}
        onClick={() => (isMaximized ? api.exitMaximized() : api.maximize())}
      />
      <IconButton icon={X} label={`Close ${activePanel?.title}`} onClick={() => closePanel(group.activePanel)} />
    </div>
  );
}

const components = { panel: PanelContent };
const theme = { name: 'clpad', className: 'dockview-theme-dark dock-theme', gap: 5, dndTabIndicator: 'line' } as const;

export const Dock = memo(function Dock() {
  return (
    <DockviewReact
      components={components}
      defaultTabComponent={PanelTab}
      rightHeaderActionsComponent={GroupActions}
      theme={theme}
      disableFloatingGroups
      onReady={({ api }) => attachDock(api, refreshCommands)}
    />
  );
});
