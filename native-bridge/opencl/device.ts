import type { DeviceInfo } from '../../core/device/device';
import { readDeviceInfo } from '../../core/device/info';
import { call, type CallName, check, type Handle, tryCall, tryQuery } from './api';
import { allDeviceTypes } from './start';

export interface ClDevice {
  platform: Handle<'platform'>;
  handle: Handle<'device'>;
  info: DeviceInfo;
}

const nothingFound = [-1, -1001];

function list<Kind extends string>(name: CallName, ...subject: (bigint | number)[]): Handle<Kind>[] {
  const count = new Uint32Array(1);
  const code = tryCall(name, ...subject, 0, null, count);
  if (nothingFound.includes(code)) return [];
  check(name, code);
  const handles = new BigUint64Array(count[0] ?? 0);
  if (handles.length > 0) call(name, ...subject, handles.length, handles, null);
  return [...handles] as Handle<Kind>[];
}

export function listDevices(): ClDevice[] {
  return list<'platform'>('clGetPlatformIDs').flatMap((platform) =>
    list<'device'>('clGetDeviceIDs', platform, allDeviceTypes).map((handle) => ({
      platform,
      handle,
      info: readDeviceInfo((target, code) =>
        target === 'device' ? tryQuery('clGetDeviceInfo', handle, code) : tryQuery('clGetPlatformInfo', platform, code),
      ),
    })),
  );
}
