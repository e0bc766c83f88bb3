import * as z from 'zod/mini';
import type { Outcome } from '../outcome';
import { type Api, takes, takesNothing } from './call';
import type { WorkbenchEvent } from './workbench';

export const menuNames = ['File', 'Edit', 'View', 'Run', 'Help'] as const;
export const themeChoices = ['system', 'light', 'dark'] as const;

/** The menu items that Electron itself carries out, and that the palette offers too. */
export const menuRoles = ['zoomIn', 'zoomOut', 'resetZoom', 'togglefullscreen', 'about', 'quit'] as const;
export type MenuRole = (typeof menuRoles)[number];

const path = z.string().check(z.minLength(1));
const paths = z.array(path);
const filters = z.optional(z.array(z.strictObject({ name: z.string(), extensions: z.array(z.string()) })));

const menuEntrySchema = z.strictObject({
  id: z.string(),
  title: z.string(),
  menu: z.enum(menuNames),
  /** Entries of one group sit together, between separators. */
  group: z.string(),
  submenu: z.optional(z.string()),
  shortcut: z.optional(z.string()),
  enabled: z.boolean(),
  checked: z.optional(z.boolean()),
});

/** What is open, and all text that is not yet saved. It outlives a crash. */
export const workspaceSchema = z.strictObject({
  tabs: paths,
  active: z.optional(path),
  program: z.optional(path),
  drafts: z.array(
    z.strictObject({
      path,
      text: z.string(),
      stamp: z.optional(z.string()),
      /** It is kept only because its file was deleted, and gives way if that comes back. */
      isUnedited: z.optional(z.boolean()),
    }),
  ),
});

export type MenuEntry = z.infer<typeof menuEntrySchema>;
export type Workspace = z.infer<typeof workspaceSchema>;
export type FileFilters = z.infer<typeof filters>;

/** `stamp` is equal for equal bytes. */
export type DiskFile =
  | { kind: 'text'; text: string; stamp: string; encoding: string }
  | { kind: 'binary'; sizeBytes: number; stamp: string }
  | { kind: 'missing' };

export interface Example {
  id: string;
  title: string;
  summary: string;
  pictureUrl?: string;
}

export interface Startup {
  settings: Record<string, unknown>;
  /** Missing on the first launch. */
  workspace?: Workspace;
  /** Named on the command line. */
  files: string[];
  recent: string[];
  /** Untitled files have paths in this folder, and are never written there. */
  untitledFolder: string;
  isMac: boolean;
  warnings: string[];
}

/** What the page asks of Electron's main process, besides the Workbench's calls. */
export const appCalls = {
  keepSetting: takes(z.strictObject({ key: z.string(), value: z.unknown() })).gives(),
  keepWorkspace: takes(workspaceSchema).gives<Outcome>(),
  /** The same, in answer to the `closing` event. */
  keepLastWorkspace: takes(workspaceSchema).gives<Outcome>(),
  setMenu: takes(z.array(menuEntrySchema)).gives(),
  /** Copy, with Cut and Paste where text can be changed, and then these of the menu's commands. */
  showContextMenu: takes(z.strictObject({ isEditable: z.boolean(), commands: z.array(z.string()) })).gives(),
  pressMenuRole: takes(z.enum(menuRoles)).gives(),
  setTheme: takes(z.enum(themeChoices)).gives(),
  /** Gives the index of the button pressed. The last button cancels. */
  ask: takes(z.strictObject({ message: z.string(), detail: z.string(), buttons: z.array(z.string()) })).gives<number>(),
  chooseOpenPaths: takes(
    z.strictObject({
      title: z.optional(z.string()),
      filters,
      folder: z.optional(z.boolean()),
      several: z.optional(z.boolean()),
      near: z.optional(path),
    }),
  ).gives<string[]>(),
  chooseSavePath: takes(
    z.strictObject({
      title: z.optional(z.string()),
      suggestedName: z.string(),
      filters,
      folder: z.optional(z.boolean()),
      near: z.optional(path),
    }),
  ).gives<string | undefined>(),
  /** `realPath` is where the path leads through links, whether or not there is a file. */
  readDocument: takes(z.strictObject({ file: path })).gives<Outcome<{ disk: DiskFile; realPath: string }>>(),
  /**
   * Writes text in the encoding and line ends of the file `like`. Asks first when the file is no longer the one with
   * `stamp`, unless `replace` is set, and when bytes that did not decode would be lost.
   */
  saveDocument: takes(
    z.strictObject({
      file: path,
      text: z.string(),
      like: z.optional(path),
      stamp: z.optional(z.string()),
      replace: z.optional(z.boolean()),
    }),
  ).gives<Outcome<{ stamp: string }>>(),
  saveText: takes(z.strictObject({ path, text: z.string() })).gives<Outcome>(),
  /** Replaces the set of files that give `fileChanged`, and gives their real paths. */
  watchFiles: takes(paths).gives<Record<string, string>>(),
  /** Gives the new list. */
  noteRecent: takes(z.strictObject({ file: path })).gives<Outcome<{ recent: string[] }>>(),
  clearRecent: takesNothing.gives(),
  revealInFolder: takes(path).gives(),
  copyText: takes(z.string()).gives(),
  listExamples: takesNothing.gives<Example[]>(),
  /** Copies the example into the user's data folder. */
  copyExample: takes(z.string()).gives<Outcome<{ file: string }>>(),
};

export type AppApi = Api<typeof appCalls>;

export type AppEvent =
  | { kind: 'command'; id: string }
  | { kind: 'openFiles'; files: string[] }
  | { kind: 'fileChanged'; file: string; realPath: string }
  | { kind: 'closing' }
  | { kind: 'workbench'; event: WorkbenchEvent };

export type Service = 'app' | 'workbench';

/** All that the preload script gives the page. */
export interface PageBridge<DroppedFile> {
  /** Synchronous, because V8's code cache holds only what has run by the time the page's script first yields. */
  startup(): Startup;
  call(service: Service, name: string, input: unknown): Promise<unknown>;
  listen(listener: (event: AppEvent) => void): void;
  /** Takes files rather than paths, so that the page cannot name one that the user did not drop. */
  openDropped(files: DroppedFile[]): void;
}
