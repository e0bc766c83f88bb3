import { formatBytes, formatCount, formatDuration, plural } from '../../core/format';
import {
  byTime,
  checkedText,
  cleanWinnerText,
  gainText,
  remarksOn,
  triedText,
  type Tune,
  type TuneResult,
} from '../../core/tune/report';
import { configText } from '../../core/tune/space';
import { colour, paragraphs, plain, table } from './text';

const shownResults = 15;
const shownFailures = 3;

function resultsText({ results, source, best }: Tune, showsAll: boolean): string {
  const names = Object.keys(source.space);
  const timed = results.filter(({ status }) => status === 'ok').sort(byTime);
  const shown = showsAll ? timed : timed.slice(0, shownResults);
  const rows = shown.map((result) => {
    const { config, medianNs = 0, samples = 0, resources } = result;
    const cells = [
      ...names.map((name) => plain(String(config[name]))),
      formatDuration(medianNs),
      `${(medianNs / Math.max(1, (best ?? timed[0])?.medianNs ?? 1)).toFixed(2)}×`,
      formatCount(samples),
      resources ? String(resources.registers) : '',
      resources ? formatBytes(resources.spillBytes) : '',
      resources?.occupancyPercent === undefined ? '' : `${Math.round(resources.occupancyPercent)}%`,
    ];
    return result === best ? cells.map((cell) => cell && colour.bold(colour.green(cell))) : cells;
  });
  const headings = [...names.map(plain), 'Median', 'To best', 'Samples', 'Registers', 'Spills', 'Occupancy'].map(
    (name) => `>${name}`,
  );
  const rest = timed.length - shown.length;
  return table(headings, rows) + (rest > 0 ? colour.dim(`\nand ${formatCount(rest)} slower; --all lists them`) : '');
}

function failuresText(results: TuneResult[], showsAll: boolean): string {
  const statuses = new Set(results.map(({ status }) => status).filter((status) => status !== 'ok'));
  return [...statuses]
    .flatMap((status) => {
      const alike = results.filter((result) => result.status === status);
      const shown = showsAll ? alike : alike.slice(0, shownFailures);
      return [
        `${colour.red(`${status}:`)} ${plural(alike.length, 'configuration')}`,
        ...shown.map(({ config, message }) => plain(`  ${configText(config)}: ${message}`)),
      ];
    })
    .join('\n');
}

export function tuneText(tune: Tune, showsAll: boolean): string {
  const { device, results, source, proposal, checked, best, complete } = tune;
  const cost = `${formatDuration(tune.durationNs)}, with ${plural(tune.builds, 'build')} in ${plural(tune.workers, 'process', 'processes')}`;
  const proposed = JSON.stringify({ space: source.space, where: source.where });
  return paragraphs(
    proposal && plain(`The pad has no "tune.space", so this one was proposed:\n${proposed}`),
    [
      plain(`${triedText(tune)} on ${device.name} in ${cost}.`),
      checked && plain(checkedText(checked)),
      cleanWinnerText(tune),
      ...remarksOn(tune).map(plain),
      !complete && '--resume goes on from here.',
    ]
      .filter(Boolean)
      .join('\n'),
    resultsText(tune, showsAll),
    failuresText(results, showsAll),
    best &&
      `${colour.bold(`Best: ${plain(configText(best.config))}`)}  ${formatDuration(best.medianNs ?? 0)}${gainText(tune) ? `, ${gainText(tune)}` : ''}`,
  );
}
