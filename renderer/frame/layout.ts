import type { AddPanelPositionOptions, DockviewApi, SerializedDockview } from 'dockview-react';
import type { ReactElement } from 'react';
import { flushSync } from 'react-dom';
import { create } from 'zustand';
import { createSetting } from '../host/settings';
import { allPanels, type Panel, type Region } from './registry';

const saveDelayMs = 300;
const editorId = 'editor';
const minimumWidths: Record<Region, number> = { left: 240, editor: 200, right: 160, side: 212, bottom: 160 };

/** `known` tells a panel that the user closed from one that is new in this version. */
const useLayout = createSetting<{ dock?: SerializedDockview; known: string[] }>('layout', { known: [] });

/** A page that covers the panels, such as the welcome page. */
export const useCover = create<{ cover?: ReactElement }>(() => ({}));
export const setCover = (cover: ReactElement | undefined) => useCover.setState({ cover });

/** Takes the cover off at once, so that a panel can be given the focus. Says whether there was one. */
export function uncover(): boolean {
  if (!useCover.getState().cover) return false;
  flushSync(() => setCover(undefined));
  return true;
}

let dock: DockviewApi | undefined;
const foldedWidths = new WeakMap<object, number>();

const shownIn = (api: DockviewApi, region: Region) =>
  allPanels().filter((panel) => panel.region === region && api.getPanel(panel.id));

function positionFor(api: DockviewApi, region: Region): AddPanelPositionOptions | undefined {
  const sibling = shownIn(api, region)[0];
  if (sibling) return { referencePanel: sibling.id };
  if (region === 'editor') return undefined;
  if (region === 'left' || region === 'side') return { direction: region === 'left' ? 'left' : 'right' };
  if (region === 'bottom') return { referencePanel: editorId, direction: 'below' };
  return { referencePanel: editorId, direction: 'right' };
}

function addPanel(api: DockviewApi, { id, title, region }: Panel): void {
  const inactive = shownIn(api, region).length > 0;
  const panel = api.addPanel({
    id,
    title,
    component: 'panel',
    position: positionFor(api, region),
    inactive,
    minimumWidth: minimumWidths[region],
  });
  if (region !== 'editor') return;
  // The editor has tabs of its own.
  panel.group.header.hidden = true;
  panel.group.locked = true;
}

const groupOf = (api: DockviewApi, region: Region) => api.getPanel(shownIn(api, region)[0]?.id ?? '')?.group.api;

/** The bottom's height, and the others' widths. The editor has what is left. */
function defaultSizes({ width, height }: DockviewApi) {
  const share = (fraction: number, least: number) => Math.max(least, Math.round(width * fraction));
  const [left, side] = [share(0.175, 264), share(0.16, 224)];
  return { left, side, right: Math.round((width - left - side) * 0.39), bottom: Math.round(height * 0.38) };
}

type Sizes = ReturnType<typeof defaultSizes>;

const dimensionOf = (region: Region) => (region === 'bottom' ? 'height' : 'width');

/** From the outside in, since each takes its room from those that follow. */
const sizedRegions = ['left', 'side', 'right', 'bottom'] as const;

function applySizes(api: DockviewApi, sizes: Sizes): void {
  for (const region of sizedRegions) groupOf(api, region)?.setSize({ [dimensionOf(region)]: sizes[region] });
}

/** Dockview shares the window out equally whenever a group comes or goes. */
function keepingSizes(api: DockviewApi, change: () => void): void {
  if (api.hasMaximizedGroup()) api.exitMaximizedGroup();
  const groupCount = api.groups.length;
  const sizes = defaultSizes(api);
  const sizeOf = (region: keyof Sizes) => groupOf(api, region)?.[dimensionOf(region)] ?? sizes[region];
  for (const region of sizedRegions) sizes[region] = sizeOf(region);
  change();
  if (api.groups.length === groupCount) return;
  applySizes(api, sizes);
  // A size that is set includes a share of the gaps, and one that is read does not.
  for (const region of sizedRegions) sizes[region] += sizes[region] - sizeOf(region);
  applySizes(api, sizes);
}

export function resetLayout(api = dock): void {
  if (!api) return;
  api.clear();
  for (const region of ['editor', 'bottom', 'right', 'side', 'left']) {
    for (const panel of allPanels()) if (panel.region === region && !panel.startsClosed) addPanel(api, panel);
  }
  applySizes(api, defaultSizes(api));
  api.getPanel(editorId)?.api.setActive();
}

function restoreLayout(api: DockviewApi): void {
  const { dock: saved, known } = useLayout.getState();
  const ids = allPanels().map(({ id }) => id);
  const fits = saved && editorId in saved.panels && known.every((id) => ids.includes(id));
  if (!fits) return resetLayout(api);
  api.fromJSON(saved);
  for (const group of api.groups) if (!group.api.isVisible && !api.hasMaximizedGroup()) group.api.setVisible(true);
  for (const panel of allPanels()) if (!known.includes(panel.id) && !panel.startsClosed) addPanel(api, panel);
}

export function attachDock(api: DockviewApi, onChange: () => void): void {
  dock = api;
  api.onDidActivePanelChange(onChange);
  api.onDidMaximizedGroupChange(onChange);
  try {
    restoreLayout(api);
  } catch {
    // Dockview throws on a damaged layout.
    resetLayout(api);
  }
  const save = () => useLayout.setState({ dock: api.toJSON(), known: allPanels().map(({ id }) => id) });
  let timer: ReturnType<typeof setTimeout> | undefined;
  api.onDidLayoutChange(() => {
    clearTimeout(timer);
    timer = setTimeout(save, saveDelayMs);
  });
  window.addEventListener('beforeunload', save);
}

/** Folds or unfolds groups. The editor gains or gives their room. */
function setFolded(api: DockviewApi, groups: DockviewApi['groups'], isFolded: boolean): void {
  const others = (['left', 'side', 'right'] as const).flatMap((region) => groupOf(api, region) ?? []);
  const widths = new Map(others.filter(({ isVisible }) => isVisible).map((group) => [group, group.width]));
  for (const group of groups) {
    if (isFolded) foldedWidths.set(group.api, group.api.width);
    else widths.set(group.api, foldedWidths.get(group.api) ?? minimumWidths.side);
    group.api.setVisible(!isFolded);
  }
  const shown = others.filter(({ isVisible }) => isVisible);
  for (const group of shown) group.setSize({ width: widths.get(group) });
  // As in `keepingSizes`, a size that is set includes a share of the gaps.
  const corrected = shown.map((group) => 2 * (widths.get(group) ?? group.width) - group.width);
  shown.forEach((group, at) => group.setSize({ width: corrected[at] }));
}

const unfold = (api: DockviewApi) => {
  const folded = api.groups.filter((group) => !group.api.isVisible && !api.hasMaximizedGroup());
  if (folded.length > 0) setFolded(api, folded, false);
};

/** Folds the panels right of the editor away while it is narrower than this. With no width, they come back. */
export function widenEditor(width: number | undefined): void {
  const editor = dock?.getPanel(editorId)?.group;
  if (!dock || !editor || dock.hasMaximizedGroup()) return;
  if (width === undefined) return unfold(dock);
  for (const region of ['side', 'right'] as const) {
    const group = dock.getPanel(shownIn(dock, region)[0]?.id ?? '')?.group;
    const isAlone = group?.panels.every(({ id }) =>
      allPanels().some((panel) => panel.id === id && panel.region === region),
    );
    if (group?.api.isVisible && isAlone && editor.api.width < width) setFolded(dock, [group], true);
  }
}

/**
 * Brings a panel to the front, and back if it was closed. With `behind`, it only gets a tab. The keyboard's focus stays
 * where it is unless asked.
 */
export function showPanel(id: string, { focus = false, behind = false } = {}): void {
  const panel = allPanels().find((other) => other.id === id);
  const api = dock;
  if (!api || !panel) return;
  setCover(undefined);
  if (!api.getPanel(id)) keepingSizes(api, () => addPanel(api, panel));
  const shown = api.getPanel(id);
  if (shown?.group.api.isVisible === false) unfold(api);
  if (!shown?.api.isVisible && !behind) shown?.api.setActive();
  if (focus) requestAnimationFrame(() => document.getElementById(`panel-${id}`)?.focus());
}

export const isPanelMaximised = () => dock?.hasMaximizedGroup() ?? false;

export function toggleMaximised(): void {
  uncover();
  if (isPanelMaximised()) dock?.exitMaximizedGroup();
  else dock?.activeGroup?.api.maximize();
}

/** The editor is never closed. */
export const canClosePanel = () => dock?.activePanel !== undefined && dock.activePanel.id !== editorId;

export function closePanel(panel = dock?.activePanel): void {
  if (dock && panel) keepingSizes(dock, () => panel.api.close());
  showPanel(editorId, { focus: true });
}

/** Closes a panel, and leaves the keyboard's focus alone. If it was in front, `next` takes its place. */
export function hidePanel(id: string, next: string): void {
  const panel = dock?.getPanel(id);
  if (panel?.api.isVisible) panel.group.panels.find((other) => other.id === next)?.api.setActive();
  if (dock && panel) keepingSizes(dock, () => panel.api.close());
}

export const isPanelVisible = (id: string) => dock?.getPanel(id)?.api.isVisible ?? false;
