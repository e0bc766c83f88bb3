import { text, words } from './decoders';
import type { DeviceInfo } from './device';
import { platformProperties } from './platform-properties';
import type { Property } from './property';
import { standardProperties } from './standard-properties';
import { vendorProperties } from './vendor-properties';

type Target = 'device' | 'platform';

/** The bytes that clGetDeviceInfo or clGetPlatformInfo gave, or nothing if it failed. */
export type InfoQuery = (target: Target, code: number) => Uint8Array | undefined;

const tables = {
  device: { properties: [...standardProperties, ...vendorProperties], versionCode: 0x102f, extensionsCode: 0x1030 },
  platform: { properties: platformProperties, versionCode: 0x0901, extensionsCode: 0x0904 },
};

/** Every known property, in display order. */
export const properties: readonly Property[] = [...tables.device.properties, ...tables.platform.properties];

/** The number in a string such as `OpenCL 3.0 CUDA` or `OpenCL C 1.2`. */
export const versionIn = (description: string) => Number(/\d+\.\d+/.exec(description)?.[0] ?? 1);

function applies({ since, until = Infinity, extension }: Property, version: number, extensions: string[]): boolean {
  if (extension && extensions.includes(extension)) return true;
  return since === undefined ? !extension && version < until : version >= since;
}

function readTarget(query: InfoQuery, target: Target): DeviceInfo {
  const table = tables[target];
  const version = versionIn(text(query(target, table.versionCode) ?? new Uint8Array()));
  const extensions = words(query(target, table.extensionsCode) ?? new Uint8Array());
  const info: DeviceInfo = {};
  for (const property of table.properties) {
    const bytes = applies(property, version, extensions) && query(target, property.code);
    if (bytes) info[property.name] = property.decode(bytes);
  }
  return info;
}

export const readDeviceInfo = (query: InfoQuery): DeviceInfo => ({
  ...readTarget(query, 'device'),
  ...readTarget(query, 'platform'),
});
