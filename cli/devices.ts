import type { Command } from 'commander';
import { chooseDevice } from '../core/device/choose';
import { describeDevices, type ValueItem } from '../core/device/describe';
import type { Device } from '../core/device/device';
import { traitsOf } from '../core/device/traits';
import { formatBytes, formatCount } from '../core/format';
import { answerWith, openWorkbench } from './command';
import { colour, paragraphs, plain, table } from './print/text';

interface Options {
  device?: string;
  verbose?: boolean;
  search?: string;
}

function overview(devices: Device[], defaultIndex?: number): string {
  const rows = devices.map(({ index, name, platform, type, info }) => {
    const { computeUnits, globalBytes, nvidiaArch } = traitsOf(info);
    return [
      `${index === defaultIndex ? colour.green('* ') : ''}${index}`,
      colour.bold(plain(name)),
      [type, nvidiaArch].filter(Boolean).join(', '),
      plain(platform),
      formatCount(computeUnits),
      formatBytes(globalBytes),
    ];
  });
  return paragraphs(
    table(['>Index', 'Device', 'Type', 'Platform', '>Units', '>Memory'], rows),
    colour.dim('* is the default. For every property, add --verbose, or --device and an index.'),
  );
}

/** A long list gets a line for each item. */
function linesOf(items: ValueItem[] = []): string[] {
  const texts = items.map(({ text }) => plain(text));
  const line = texts.join(', ');
  return line.length <= 60 ? [line] : texts;
}

function details({ index, name, platform, info }: Device, search?: string): string {
  const groups = describeDevices([info], { search });
  const width = Math.max(...groups.flatMap(({ rows }) => rows.map(({ label }) => label.length)));
  const sections = groups.map(({ title, rows }) => {
    const lines = rows.flatMap(({ label, values }) =>
      linesOf(values[0]).map(
        (line, position) => `  ${colour.dim((position === 0 ? label : '').padEnd(width))}  ${line}`,
      ),
    );
    return [colour.bold(title), ...lines].join('\n');
  });
  return paragraphs(
    colour.bold(colour.cyan(plain(`${index}: ${name} (${platform})`))),
    ...sections,
    groups.length === 0 && plain(`No property matches "${search}".`),
  );
}

export function addDevices(program: Command): void {
  const command = program
    .command('devices')
    .description('list platforms and devices')
    .option('--device <device>', "show every property of one device: an index, or part of its or its platform's name")
    .option('-v, --verbose', 'show every property of every device')
    .option('--search <words>', 'show the properties that have these words in a name or value');

  answerWith(command, async ({ device, verbose, search }: Options) => {
    const list = await openWorkbench().devices({});
    const problems = list.problems.map(({ driver, message }) => `${driver}: ${message}`).join('\n');
    if (list.devices.length === 0) return { outcome: { status: 'no-device', message: problems }, json: list };

    const devices = device ? [chooseDevice(list.devices, device)] : list.devices;
    const parts = () =>
      device || verbose || search
        ? devices.map((each) => details(each, search))
        : [overview(devices, list.defaultIndex)];
    return {
      outcome: { status: 'ok' },
      json: { ...list, devices },
      text: () => paragraphs(...parts(), problems && colour.yellow(plain(problems))),
    };
  });
}
