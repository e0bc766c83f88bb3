import type { AppApi, AppEvent, PageBridge, Service } from '../../core/contract/app';
import type { ProjectService } from '../../core/contract/project';
import type { WorkbenchEvent } from '../../core/contract/workbench';

declare global {
  interface Window {
    clpad: PageBridge<File>;
  }
}

const proxyOf = <Calls extends object>(service: Service) =>
  new Proxy({} as Calls, { get: (_, name: string) => (input: unknown) => window.clpad.call(service, name, input) });

export const host = proxyOf<AppApi>('app');
export const workbench = proxyOf<ProjectService>('workbench');

const listeners = new Set<(event: AppEvent) => void>();
window.clpad.listen((event) => listeners.forEach((listener) => listener(event)));

/** Gives the function that stops listening. */
export function onAppEvent<Kind extends AppEvent['kind']>(
  kind: Kind,
  listener: (event: Extract<AppEvent, { kind: Kind }>) => void,
): () => void {
  const filtered = (event: AppEvent) => event.kind === kind && listener(event as Extract<AppEvent, { kind: Kind }>);
  listeners.add(filtered);
  return () => void listeners.delete(filtered);
}

export const onWorkbenchEvent = (listener: (event: WorkbenchEvent) => void) =>
  onAppEvent('workbench', ({ event }) => listener(event));

export const startup = window.clpad.startup();
