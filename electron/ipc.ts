import { ipcMain, type IpcMainEvent, type IpcMainInvokeEvent } from 'electron';
import * as z from 'zod/mini';
import type { Service, Startup } from '../core/contract/app';
import { own } from '../core/text';
import type { FileAccess } from './access';
import { channels } from './channels';
import { pageUrl } from './page-server';

/** Calls that check their own input, as `validated` makes them. */
type Handlers = Record<string, (input: never) => Promise<unknown>>;

const isFromPage = ({ sender, senderFrame }: IpcMainEvent | IpcMainInvokeEvent) =>
  senderFrame === sender.mainFrame && senderFrame.url === pageUrl;

/** The one door between the page and the rest of the machine. */
export function servePage(
  services: Record<Service, () => Handlers | Promise<Handlers>>,
  access: FileAccess,
  { startup, openFiles }: { startup: () => Startup; openFiles: (files: string[]) => void },
): void {
  ipcMain.on(channels.startup, (event) => {
    event.returnValue = isFromPage(event) ? startup() : null;
  });

  ipcMain.handle(channels.call, async (event, service: unknown, name: unknown, input: unknown) => {
    const handlers = isFromPage(event) ? await own(services, String(service))?.() : undefined;
    const handler = own(handlers, String(name));
    if (!handler) throw new Error(`Refused the call ${String(service)}.${String(name)}.`);
    const refusal = access.refusalOf(input);
    if (refusal) return refusal;
    return handler(input as never);
  });

  ipcMain.on(channels.drop, (event, files: unknown) => {
    const parsed = z.safeParse(z.array(z.string()), files);
    if (isFromPage(event) && parsed.success) openFiles(parsed.data);
  });
}
