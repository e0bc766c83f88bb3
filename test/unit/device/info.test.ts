import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeDevices } from '../../../core/device/describe';
import { properties, readDeviceInfo } from '../../../core/device/info';
import { deviceTypeOf, traitsOf } from '../../../core/device/traits';

const text = (value: string) => Buffer.from(`${value}\0`);
const uint = (...values: number[]) => new Uint8Array(Uint32Array.from(values).buffer);
const ulong = (...values: bigint[]) => new Uint8Array(BigUint64Array.from(values).buffer);
const named = (name: string, version: number) => Buffer.concat([uint(version), Buffer.from(name)], 68);
const read = (answers: Record<number, Uint8Array>) => readDeviceInfo((_, code) => answers[code]);

const nvidia = {
  0x102f: text('OpenCL 3.0 CUDA'),
  0x1030: text('cl_nv_device_attribute_query  cl_nv_compiler_options cl_khr_pci_bus_info '),
  0x1000: ulong(4n),
  0x1005: ulong(1024n, 1024n, 64n),
  0x101f: ulong(85017493504n),
  0x102a: ulong(3n),
  0x103d: text('OpenCL C 1.2 '),
  0x1066: Buffer.concat([0x400000, 0x401000, 0x402000, 0xc00000].map((version) => named('OpenCL C', version))),
  0x4000: uint(9),
  0x4001: uint(0),
  0x410f: uint(0, 0x1b, 2, 1),
};

test('the table has every property that clinfo recorded on an H100', () => {
  const recorded = readFileSync('test/fixtures/nvidia/recorded/clinfo-raw.txt', 'utf8');
  const names = recorded.match(/(?<=^\S*\s+)CL_(DEVICE|DRIVER|PLATFORM)_\w+/gm)!;
  expect(names.length).toBeGreaterThan(100);
  expect(names.filter((name) => !properties.some((property) => property.name === name))).toEqual([]);
});

test("an NVIDIA device's traits", () => {
  const info = read(nvidia);
  expect(info.CL_DEVICE_PCI_BUS_INFO_KHR).toBe('0000:1b:02.1');
  expect(deviceTypeOf(info)).toBe('GPU');
  expect(traitsOf(info)).toMatchObject({
    nvidiaArch: 'sm_90',
    globalBytes: 85017493504,
    maxItemSizes: [1024, 1024, 64],
    languageVersions: ['CL1.1', 'CL1.2', 'CL3.0'],
    hasOutOfOrderQueues: true,
  });
});

test('a query is made only where its extension or version is', () => {
  const info = read({ ...nvidia, 0x102f: text('OpenCL 1.2'), 0x1030: text('') });
  expect(Object.keys(info).filter((name) => /_NV$|_KHR$|ALL_VERSIONS|ON_HOST/.test(name))).toEqual([]);
  expect(traitsOf(info)).toMatchObject({ languageVersions: ['CL1.1', 'CL1.2'], hasOutOfOrderQueues: true });
});

test('64-bit values stay exact, and unknown bits are kept', () => {
  const info = read({ 0x101f: ulong(2n ** 64n - 1n), 0x1029: ulong(1n | (1n << 63n)) });
  expect(info.CL_DEVICE_GLOBAL_MEM_SIZE).toBe('18446744073709551615');
  expect(info.CL_DEVICE_EXECUTION_CAPABILITIES).toEqual(['CL_EXEC_KERNEL', '0x8000000000000000']);
  expect(JSON.stringify(describeDevices([info]))).toContain('18,446,744,073,709,551,615 bytes');
});

test('any bytes from a driver decode to plain JSON that can be shown', () => {
  const everyExtension = text(properties.map((property) => property.extension).join(' '));
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 200, size: 'max' }), (bytes) => {
      const info = readDeviceInfo((_, code) => (code === 0x1030 ? everyExtension : bytes));
      expect(JSON.parse(JSON.stringify(info))).toEqual(info);
      expect(describeDevices([info]).flatMap(({ rows }) => rows)).toHaveLength(Object.keys(info).length);
    }),
    { seed: 1, numRuns: 40 },
  );
});
