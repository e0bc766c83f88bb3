export const hostKinds = ['c', 'pyopencl'] as const;
export type HostKind = (typeof hostKinds)[number];

/** A host program with its sources. Names are relative to its folder. */
export interface HostFiles {
  /** main.c or main.py. */
  main: string;
  texts: Record<string, string>;
  /** Data files, which `exportData` makes one at a time. */
  data: string[];
  /** What to type in the folder. */
  command: string;
}

export interface Exported extends Pick<HostFiles, 'command'> {
  /** The path of main.c or main.py. */
  main: string;
  /** Relative to the folder. */
  files: string[];
}
