import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import type { InfoValue } from '../../core/device/device';
import { emulatorEnvironment } from '../../native-bridge/workbench/supervisor/emulator-environment';
import { clpad, folderWith, useWorkbench } from './support';

const workbench = useWorkbench();

/** These follow the machine's free memory and its clock from moment to moment. */
const VOLATILE = /GLOBAL_MEM_SIZE|MAX_MEM_ALLOC_SIZE|MAX_CLOCK_FREQUENCY|GLOBAL_FREE_MEMORY/;

/** The properties that `clinfo --raw` shows for each device, with those of the platforms. */
function readClinfo(output: string) {
  const platforms: Record<string, string>[] = [];
  const devices: Record<string, string>[] = [];
  for (const [, tag, name, value] of output.matchAll(/^(\[\S+\])? *(CL_(?:DEVICE|DRIVER|PLATFORM)_\w+) *(.*)$/gm)) {
    if (tag?.endsWith('*]') || value.startsWith('<')) continue;
    const list = tag ? devices : platforms;
    if (name.endsWith('_NAME') && !name.includes('BOARD')) list.push({});
    list.at(-1)![name] = value;
  }
  return { platforms, devices };
}

const unpacked = (hex: string) => [Number(hex) >>> 22, (Number(hex) >>> 12) & 1023, Number(hex) & 4095].join('.');
const wordsOf = (text: string) =>
  text
    .split(/[\s|;]+/)
    .filter((word) => word && word !== 'CL_NONE')
    .sort();

function clinfoWords(name: string, value: string) {
  if (name.includes('NUMERIC_VERSION')) return [unpacked(value)];
  return wordsOf(value.replace(/:(0x\w+|0\b)/g, (_, hex) => ` ${unpacked(hex)}`).replace('PCI-E, ', ''));
}

const ourWords = (value: InfoValue) =>
  wordsOf(typeof value === 'boolean' ? `CL_${String(value).toUpperCase()}` : [value].flat().join(' '));

test('every property that clinfo shows is there, with the same value', async () => {
  const { devices } = await workbench.devices({});
  expect(devices.map(({ type }) => type)).toEqual(expect.arrayContaining(['CPU', 'Emulator']));

  for (const { name, platform, type, info } of devices) {
    const [program, ...args] = [...(type === 'Emulator' ? ['oclgrind'] : []), 'clinfo', '--raw'];
    const env = { ...process.env, ...emulatorEnvironment(folderWith()()) };
    const shown = readClinfo(
      execFileSync(program, args, { env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'] }),
    );
    const expected = Object.entries({
      ...shown.platforms.find((each) => each.CL_PLATFORM_NAME.trim() === platform),
      ...shown.devices.find((each) => each.CL_DEVICE_NAME.trim() === name),
    });
    expect(expected.length).toBeGreaterThan(70);
    const hasTwin = devices.filter((each) => each.name === name).length > 1;
    for (const [property, value] of expected) {
      expect.soft(info[property], `${name}: ${property}`).toBeDefined();
      const hasBitNewerThanClinfo = value.includes('| 0x');
      if (hasBitNewerThanClinfo || VOLATILE.test(property) || (hasTwin && /UUID|PCI/.test(property))) continue;
      // clinfo shows this bit only for single precision.
      const isHidden = (word: string) => word.endsWith('DIVIDE_SQRT') && !property.includes('SINGLE');
      const ours = ourWords(info[property] ?? '').filter((word) => !isHidden(word));
      expect.soft(ours, `${name}: ${property}`).toEqual(clinfoWords(property, value));
    }
  }
});

test('clpad devices lists them, and marks the default', async () => {
  const { stdout, code } = await clpad(['devices']);
  expect(code).toBe(0);
  expect(stdout).toMatch(/\d +.+ +CPU +Portable Computing Language +\d+ +[\d.]+ [GM]iB/);
  expect(stdout).toMatch(/^ +\d +Oclgrind Simulator +Emulator/m);
  expect(stdout.match(/\* \d/g)).toHaveLength(1);
});

test("clpad devices shows and searches one device's properties", async () => {
  const { stdout } = await clpad(['devices', '--device', 'oclgrind', '--search', 'local memory']);
  expect(stdout).toMatch(/Local memory +\d+ [KM]iB \([\d,]+ bytes\)/);
  expect(stdout).not.toMatch(/Portable|Compute units/);
});

test('clpad devices lists the choices for an unknown device', async () => {
  const { json, code } = await clpad(['devices', '--device', 'abacus', '--json']);
  expect([code, json.status]).toEqual([2, 'no-device']);
  expect(json.message).toContain('Oclgrind Simulator');
});
