import { dirname, relative, sep } from 'node:path';
import type { Diagnostic } from '../../../core/build/report';
import type { DeviceTraits } from '../../../core/device/device';
import { explainDiagnostics } from '../../../core/language/fixes/explain';
import type { Nearby } from '../../../core/language/fixes/facts';
import { Refusal } from '../../../core/outcome';
import { buildUnit } from '../../../core/source/build-model';
import type { ProgramModel } from '../../../core/source/model';
import { predefinedMacros } from '../../../core/source/predefined';
import type { Project } from '../program/project';
import { sourceInputOf } from '../program/source-input';

/** The questions that only the project side can answer. */
export type FileSearch = Pick<Nearby, 'headerFolder' | 'filesDefining' | 'macroValue'>;

export interface BuildToExplain {
  project: Project;
  model: ProgramModel;
  traits: DeviceTraits;
  succeeded: boolean;
  diagnostics: Diagnostic[];
}

function nearbyOf({ project, traits }: BuildToExplain, search: FileSearch): Nearby {
  return {
    ...search,
    modelWith(source, { includePaths, prelude, defines }) {
      const changed: Project = {
        ...project,
        includePaths: [...project.includePaths, ...includePaths],
        prelude: [...project.prelude, ...prelude],
        defines: { ...project.defines, ...defines },
      };
      try {
        return buildUnit(sourceInputOf(changed, source, predefinedMacros(traits, project.flags)));
      } catch (error) {
        if (error instanceof Refusal) return undefined;
        throw error;
      }
    },
    relative: (path) => relative(dirname(project.padFile), path).replaceAll(sep, '/') || '.',
  };
}

/** Adds quick fixes and advice to a build's diagnostics. */
export async function explainBuild(build: BuildToExplain, search: FileSearch): Promise<Diagnostic[]> {
  const { pad, flags, sources } = build.project;
  return explainDiagnostics({ ...build, pad, sources, flags, nearby: nearbyOf(build, search) });
}

/** The same from the bundle alone. Where other files could have helped, it gives what the project side needs to look. */
export async function explainFromBundle(build: BuildToExplain) {
  let wantsFiles = false;
  const findNothing = () => void (wantsFiles = true);
  const search = { headerFolder: findNothing, macroValue: findNothing, filesDefining: () => findNothing() ?? [] };
  const diagnostics = await explainBuild(build, search);
  return {
    diagnostics,
    unexplained: wantsFiles ? { diagnostics: build.diagnostics, traits: build.traits } : undefined,
  };
}
