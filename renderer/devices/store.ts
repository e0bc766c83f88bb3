import { create } from 'zustand';

interface DevicesView {
  /** Until the user picks one, the panel follows the device in use. */
  shownIndex?: number;
  comparedIndex?: number;
  search: string;
  onlyDifferences: boolean;
}

export const useDevicesView = create<DevicesView>(() => ({ search: '', onlyDifferences: false }));
