import { ipcMain, type IpcMainEvent, type IpcMainInvokeEvent } from 'electron';
import * as z from 'zod/mini';
import type { Service } from '../core/contract/app';
import type { FileAccess } from './access';
import { channels } from './channels';
import { pageUrl } from './page-server';

/** Calls that check their own input, as `validated` makes them. */
type Handlers = Record<string, (input: never) => Promise<unknown>>;

const isFromPage = ({ sender, senderFrame }: IpcMainEvent | IpcMainInvokeEvent) =>
  senderFrame === sender.mainFrame && senderFrame.url === pageUrl;

/** The one door between the page and the rest of the machine. */
export function servePage(
  services: Record<Service, Handlers>,
  access: FileAccess,
  openFiles: (files: string[]) => void,
): void {
  const handlers = new Map<string, Handlers[string]>(
    Object.entries(services).flatMap(([service, calls]) =>
      Object.entries(calls).map(([name, handler]) => [`${service}.${name}`, handler] as const),
    ),
  );

  ipcMain.handle(channels.call, async (event, service: unknown, name: unknown, input: unknown) => {
    const call = `${String(service)}.${String(name)}`;
    const handler = handlers.get(call);
    if (!isFromPage(event) || !handler) throw new Error(`Refused the call ${call}.`);
    const refusal = access.refusalOf(input);
    if (refusal) return refusal;
    const result = await handler(input as never);
    access.grantReferred(result);
    return result;
  });

  ipcMain.on(channels.drop, (event, files: unknown) => {
    const parsed = z.safeParse(z.array(z.string()), files);
    if (isFromPage(event) && parsed.success) openFiles(parsed.data);
  });
}
