import { join, sep } from 'node:path';
import { unescape } from 'node:querystring';
import { app, protocol, session } from 'electron';

const scheme = 'app';
export const pageOrigin = `${scheme}://clpad`;
export const pageUrl = `${pageOrigin}/renderer/index.html`;

const contentPolicy = [
  "default-src 'none'",
  "script-src 'self'",
  "worker-src 'self'",
  // Monaco writes its theme into style elements.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "font-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const netErrorFileNotFound = -6;

/** Must precede `ready`. A scheme of its own keeps the page away from `file:`, and lets V8 cache its code. */
export function declarePageScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme, privileges: { standard: true, secure: true, codeCache: true } }]);
}

export function servePageFiles(distDir: string): void {
  const folders = ['renderer', 'examples'].map((folder) => join(distDir, folder) + sep);
  // Deprecated, but its successor `protocol.handle` loads Node's fetch and copies every byte through this thread,
  // which made a launch 5 to 10% slower on Electron 41. Here Chromium reads the files itself.
  protocol.registerFileProtocol(scheme, ({ url }, answer) => {
    const path = join(distDir, unescape(new URL(url).pathname));
    const isServed = folders.some((folder) => path.startsWith(folder));
    answer(
      isServed ? { path, headers: { 'content-security-policy': contentPolicy } } : { error: netErrorFileNotFound },
    );
  });
}

/** No navigation, no new windows, no permissions and no network. */
export function confinePages(): void {
  const { defaultSession } = session;
  defaultSession.setPermissionRequestHandler((_contents, permission, answer) =>
    answer(permission === 'clipboard-sanitized-write'),
  );
  defaultSession.setPermissionCheckHandler((_contents, permission) => permission === 'clipboard-sanitized-write');
  defaultSession.setSpellCheckerEnabled(false);
  defaultSession.webRequest.onBeforeRequest({ urls: ['*://*/*', 'ws://*/*', 'wss://*/*', 'file:///*'] }, (_, answer) =>
    answer({ cancel: true }),
  );
  app.on('web-contents-created', (_, contents) => {
    contents.on('will-frame-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
}
