import type { Command } from 'commander';
import { answerWith, openWorkbench } from './command';
import { plain, table } from './print/text';

export function addDevices(program: Command): void {
  answerWith(program.command('devices').description('list platforms and devices'), async () => {
    const list = await openWorkbench().devices({});
    const rows = list.devices.map(({ index, name, platform, type }) => [
      String(index),
      plain(name),
      plain(platform),
      type,
    ]);
    const message = list.problems.map((problem) => `${problem.driver}: ${problem.message}`).join('\n');
    return {
      outcome: rows.length > 0 ? { status: 'ok' } : { status: 'no-device', message },
      json: list,
      text: () => table(['>Index', 'Device', 'Platform', 'Type'], rows),
    };
  });
}
