import { dirname, relative, sep } from 'node:path';
import type { Diagnostic } from '../../../core/build/report';
import type { DeviceTraits } from '../../../core/device/device';
import { explainDiagnostics } from '../../../core/language/fixes/explain';
import type { Nearby } from '../../../core/language/fixes/facts';
import { Refusal } from '../../../core/outcome';
import { extensionOf } from '../../../core/pad/names';
import { buildUnit } from '../../../core/source/build-model';
import type { ProgramModel } from '../../../core/source/model';
import { predefinedMacros } from '../../../core/source/predefined';
import type { ParseC } from '../../../core/source/skeleton';
import type { Project } from '../program/project';
import { type Snapshot, takeSnapshot } from '../program/snapshot';
import { headerFolder, includableExtensions, type NearbyFile, nearbyFiles } from './nearby-files';
import { loadParser } from './parser';

export interface BuildToExplain {
  project: Project;
  snapshot: Snapshot;
  model: ProgramModel;
  traits: DeviceTraits;
  succeeded: boolean;
  diagnostics: Diagnostic[];
}

function nearbyOf({ project, traits }: BuildToExplain, parse: ParseC): Nearby {
  const listings = new Map<string, NearbyFile[]>();
  const around = (source: string) => {
    const files = listings.get(source) ?? nearbyFiles(source, project.includePaths);
    listings.set(source, files);
    return files;
  };
  return {
    headerFolder,
    filesDefining: (names, source) =>
      around(source)
        .filter(({ path }) => includableExtensions.includes(extensionOf(path)))
        .map((file) => ({ path: file.path, count: names.filter((name) => file.names.has(name)).length }))
        .filter(({ count }) => count > 0)
        .sort((a, b) => b.count - a.count)
        .map(({ path }) => path),
    macroValue: (name, source) =>
      around(source)
        .map(({ names }) => names.get(name))
        .find((value) => value !== undefined),
    modelWith(source, { includePaths, prelude, defines }) {
      const changed: Project = {
        ...project,
        sources: [source],
        includePaths: [...project.includePaths, ...includePaths],
        prelude: [...project.prelude, ...prelude],
        defines: { ...project.defines, ...defines },
      };
      try {
        const [unit] = takeSnapshot(changed, predefinedMacros(traits, project.flags)).units;
        return unit && buildUnit(unit.input, parse);
      } catch (error) {
        if (error instanceof Refusal) return undefined;
        throw error;
      }
    },
    relative: (path) => relative(dirname(project.padFile), path).replaceAll(sep, '/') || '.',
  };
}

/** Adds quick fixes and advice to a build's diagnostics. After a clean build it reads no file. */
export async function explainBuild(build: BuildToExplain): Promise<Diagnostic[]> {
  const { pad, flags } = build.project;
  const sources = build.snapshot.units.map(({ source }) => source);
  return explainDiagnostics({ ...build, pad, sources, flags, nearby: nearbyOf(build, await loadParser()) });
}
