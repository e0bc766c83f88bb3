import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { AppEvent, PageBridge, Startup } from '../core/contract/app';
import { channels } from './channels';

const bridge: PageBridge<File> = {
  startup: () => ipcRenderer.sendSync(channels.startup) as Startup,
  call: (service, name, input) => ipcRenderer.invoke(channels.call, service, name, input),
  listen: (listener) => void ipcRenderer.on(channels.event, (_, event: AppEvent) => listener(event)),
  openDropped: (files) =>
    ipcRenderer.send(channels.drop, files.map((file) => webUtils.getPathForFile(file)).filter(Boolean)),
};

contextBridge.exposeInMainWorld('clpad', bridge);
