// Describing a program that is compiled and may not be linked, because linking could run its code.
import { declarationsOnly } from '../../../core/build/declarations-only';
import type { Diagnostic } from '../../../core/build/report';
import { undefinedUses } from '../../../core/language/fixes/unresolved';
import type { Failure } from '../../../core/outcome';
import type { ProgramModel } from '../../../core/source/model';
import type { BundledProject } from '../../common/program/project';

export const notLinked: Failure = {
  status: 'invalid-input',
  message:
    "It is compiled, and not yet linked: this driver can run a program's code while it links. Run it if you trust it.",
};

export const notDescribed: Diagnostic = {
  severity: 'warning',
  message:
    "Its kernels cannot be listed without linking it, which waits until you run it. Their arguments' types depend on its code.",
};

/** A stand-in for the project, whose kernels take the same arguments and do nothing. */
export function withoutCode(project: BundledProject, { units }: ProgramModel): BundledProject {
  const texts = new Map(units.map((unit, index) => [`declarations${index}.cl`, declarationsOnly(unit)]));
  return {
    ...project,
    sources: [...texts.keys()],
    prelude: [],
    libraries: [],
    defines: {},
    flags: project.flags.filter((flag) => !flag.startsWith('-Werror')),
    texts: { has: (path) => texts.has(path), read: (path) => texts.get(path) ?? '' },
  };
}

/** What a link would most likely refuse. A driver may have the function all the same. */
export const linkWarnings = (project: BundledProject, model: ProgramModel): Diagnostic[] =>
  project.libraries.length > 0
    ? []
    : [...undefinedUses(model)].map(([name, position]) => ({
        ...position,
        severity: 'warning',
        message: `No source defines '${name}'. Unless this driver has it, a run will fail to link.`,
      }));
