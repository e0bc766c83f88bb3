import { join } from 'node:path';
import { BrowserWindow, nativeTheme, screen } from 'electron';
import type { AppState } from './app-state';
import { recoverFromPageDeath } from './page-death';
import { pageUrl } from './page-server';

export function createWindow(distDir: string, kept: AppState['window']): BrowserWindow {
  const { bounds, maximized, theme = 'system' } = kept.value ?? {};
  nativeTheme.themeSource = theme;
  const area = (bounds ? screen.getDisplayMatching(bounds) : screen.getPrimaryDisplay()).workArea;
  const isOnScreen =
    bounds &&
    bounds.x >= area.x &&
    bounds.y >= area.y &&
    bounds.x < area.x + area.width &&
    bounds.y < area.y + area.height;

  const window = new BrowserWindow({
    ...(isOnScreen ? bounds : { width: Math.min(1600, area.width), height: Math.min(960, area.height) }),
    minWidth: 900,
    minHeight: 560,
    title: 'CLPad',
    icon: join(distDir, 'electron', 'icon.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#111215' : '#f4f5f7',
    webPreferences: {
      preload: join(distDir, 'electron', 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
      v8CacheOptions: 'bypassHeatCheck',
    },
  });
  if (maximized) window.maximize();
  window.on('close', () => {
    void kept.keep({ ...kept.value, bounds: window.getNormalBounds(), maximized: window.isMaximized() });
  });

  recoverFromPageDeath(window);
  void window.loadURL(pageUrl);
  return window;
}
