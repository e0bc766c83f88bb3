import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import type { MenuEntry } from '../../core/contract/app';
import type { Session } from '../../core/session/state';

export type Region = 'left' | 'editor' | 'right' | 'side' | 'bottom';

export interface Panel {
  id: string;
  title: string;
  /** Where it starts. From left to right: left, editor, right, side. */
  region: Region;
  order: number;
  /** May be lazy. It fills a flex column, and is mounted only while visible, so lasting state belongs in a store. */
  component: ComponentType;
  /** Shown after the title in its tab, such as a count. */
  badge?: ComponentType;
  /** Left out of the layout until it is first shown. */
  startsClosed?: boolean;
  /** For its item in the View menu. */
  shortcut?: string;
}

export interface Command {
  id: string;
  title: string;
  menu: MenuEntry['menu'];
  /** A menu's groups are sorted by name, with separators between them. */
  group?: string;
  submenu?: string;
  /** Such as `Mod+Shift+B` or `F6`. Mod is Cmd on macOS and Ctrl elsewhere. */
  shortcut?: string;
  icon?: LucideIcon;
  /** Gives it a button: after Live, or at the toolbar's far end. */
  toolbar?: boolean | 'end';
  /** The button's text, when the title is too long. */
  toolbarTitle?: string;
  /** Asked again when the session changes, and on `refreshCommands`. */
  enabled?: (session: Session) => boolean;
  checked?: (session: Session) => boolean;
  run: () => unknown;
}

export interface StatusItem {
  id: string;
  side: 'left' | 'right';
  order: number;
  component: ComponentType;
}

/** The default export of renderer/NAME/feature.ts(x). */
export interface Feature {
  panels?: Panel[];
  /** A function when the list changes. */
  commands?: Command[] | (() => Command[]);
  statusItems?: StatusItem[];
  /** Called once, before the first paint. */
  activate?: () => void;
}

let registered: Feature[] = [];

export function registerFeatures(features: Feature[]): void {
  registered = features;
  for (const feature of features) feature.activate?.();
}

const byOrder = <Item extends { order: number }>(items: Item[]) => items.sort((a, b) => a.order - b.order);

export const allPanels = () => byOrder(registered.flatMap(({ panels = [] }) => panels));
export const allStatusItems = () => byOrder(registered.flatMap(({ statusItems = [] }) => statusItems));
export const allCommands = () =>
  registered.flatMap(({ commands = [] }) => (typeof commands === 'function' ? commands() : commands));
