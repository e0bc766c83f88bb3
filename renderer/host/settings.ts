import { create } from 'zustand';
import { host, startup } from './bridge';

/** A zustand store that comes back on restart. Its fields are JSON values. */
export function createSetting<T extends object>(key: string, defaults: T) {
  const store = create<T>(() => ({ ...defaults, ...(startup.settings[key] as Partial<T> | undefined) }));
  store.subscribe((value) => void host.keepSetting({ key, value }));
  return store;
}
