import { fileNames } from '../../../core/export/names';
import { type HostBuild, sourceFolder } from '../../../core/export/program';
import { fileName } from '../../../core/pad/names';
import type { Snapshot } from '../../common/program/snapshot';
import { stagedNameFor, stagedNamePattern } from '../../common/program/scanned-file';

const stagedNames = new RegExp(stagedNamePattern, 'g');

/** The program's files in one folder, under their own names as far as can be, and including each other by those. */
export function copySources(snapshot: Snapshot, defines: Record<string, string>) {
  const nameOf = fileNames();
  const texts = new Map<string, string>();
  const defineLines = Object.entries(defines).map(([name, value]) => `#define ${name} ${value}\n`);

  const units: HostBuild['units'] = snapshot.units.map((unit, index) => {
    const copy = (scope: string) => {
      const rename = (staged: string) =>
        snapshot.missingName(staged) ?? nameOf(scope + staged, fileName(snapshot.userPath(staged) ?? 'dispatch.h'));
      const files = unit.headers().map(({ name, text }) => [rename(name), text.replace(stagedNames, rename)] as const);
      return { rename, files };
    };
    const shared = copy('');
    // One header can find different files from different sources. Then this source gets copies of its own.
    const { rename, files } = shared.files.every(([name, text]) => (texts.get(name) ?? text) === text)
      ? shared
      : copy(String(index));
    for (const [name, text] of files) texts.set(name, text);

    const before = unit.input.files.slice(0, -1).map(({ path }) => rename(stagedNameFor(path)));
    if (defineLines.length > 0) {
      const name = nameOf('defines', 'defines.h');
      texts.set(name, defineLines.join(''));
      before.unshift(name);
    }
    const includes = before.map((name) => `#include "${name}"\n`).join('');
    return {
      includes: includes && `${includes}#line 1\n`,
      path: `${sourceFolder}/${rename(stagedNameFor(unit.source))}`,
    };
  });
  return { units, texts: new Map([...texts].map(([name, text]) => [`${sourceFolder}/${name}`, text])) };
}
