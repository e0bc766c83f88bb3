import { byTime, type Tune } from './report';

/** The fields of `clpad tune --json`, and of an exported JSON file. */
export function tuneJson({ source, proposal, texts: _texts, ...tune }: Tune): object {
  return { ...tune, space: source.space, where: source.where, proposed: proposal !== undefined, padEdits: proposal };
}

/** Fastest first. A cell that a spreadsheet would take for a formula is escaped. */
async function tuneCsv({ source, results, best }: Tune): Promise<string> {
  const { default: Papa } = await import('papaparse');
  const names = Object.keys(source.space);
  const figures = ['registers', 'spillBytes', 'localBytes', 'occupancyPercent'] as const;
  const data = results.toSorted(byTime).map((result) => {
    const { config, status, medianNs, samples, resources, message } = result;
    const values = names.map((name) => config[name]);
    return [...values, status, medianNs, samples, result === best, ...figures.map((key) => resources?.[key]), message];
  });
  const fields = [...names, 'status', 'medianNs', 'samples', 'best', ...figures, 'message'];
  return `${Papa.unparse({ fields, data }, { escapeFormulae: /^[=+\-@\t\r]/ })}\r\n`;
}

export const exportTune = async (tune: Tune, format: 'csv' | 'json') =>
  format === 'csv' ? tuneCsv(tune) : `${JSON.stringify(tuneJson(tune), null, 2)}\n`;
