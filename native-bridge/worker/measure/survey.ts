import { flagsFor } from '../../../core/build/flags';
import { parseOptions } from '../../../core/build/options';
import { withPadText } from '../../../core/bundle/bundle';
import type { DeviceTraits } from '../../../core/device/device';
import { namesIn } from '../../../core/expr/evaluate';
import { Refusal } from '../../../core/outcome';
import { editPad } from '../../../core/pad/edit';
import { type Selection, selectLaunch } from '../../../core/plan/select';
import { predefinedMacros } from '../../../core/source/predefined';
import { limits } from '../../../core/limits';
import { proposeSpace } from '../../../core/tune/propose';
import { requireTunable } from '../../../core/tune/redefined';
import { registerCap } from '../../../core/tune/space';
import type { BundledJob } from '../../../core/contract/job';
import { loadProject, type Project } from '../../common/program/project';
import { takeSnapshot } from '../../common/program/snapshot';
import { launchable, type Prepared } from '../prepare';
import type { Survey } from '../../common/protocol/measure';

export const snapshotOf = (project: Project, traits: DeviceTraits) =>
  takeSnapshot(project, predefinedMacros(traits, flagsFor(traits, project)));

function sourceTexts(project: Project, traits: DeviceTraits): Record<string, string> {
  const { files } = snapshotOf(project, traits);
  return Object.fromEntries(files.map((file) => [file, project.texts.read(file, limits.sourceBytes)]));
}

/** The defines that the command line gives, with -D or within --options. */
function typedDefines({ overrides, defines }: Project): Record<string, string> {
  const inOptions = parseOptions(overrides.options ?? '').defines.map(({ name }) => name);
  const names = [...inOptions, ...Object.keys(overrides.defines ?? {})];
  return Object.fromEntries(Object.entries(defines).filter(([name]) => names.includes(name)));
}

/** Refuses a space whose values would not reach the compiler. */
function tunable(survey: Survey, project: Project, traits: DeviceTraits): Survey {
  const { space, vars } = survey.source;
  const units = snapshotOf(project, traits).units.map(({ input }) => input);
  for (const [name, values] of Object.entries(space)) {
    if (name !== registerCap && !vars.has(name)) requireTunable(name, values, units);
  }
  return survey;
}

function surveyOf(project: Project, selection: Selection, traits: DeviceTraits): Survey {
  const { overrides, defines } = project;
  const { space = {}, where = [] } = selection.tune?.value ?? {};
  const sources = sourceTexts(project, traits);
  const code = [sources, defines, space, project.pad.nvidia ?? {}].flatMap(Object.values).flat().join('\n');
  // Pasted tokens can spell any name, and a driver's own headers test names that start with an underscore.
  const mayBeInCode = (name: string) => code.includes('##') || name.startsWith('_') || hasWord(code, name);
  const capNames = Object.values(project.pad.nvidia ?? {}).flatMap(namesIn);
  const isLaunchOnly = (name: string) => {
    if (name === registerCap) return !traits.nvidiaArch;
    return selection.vars.has(name) ? capNames.length === 0 : !mayBeInCode(name);
  };
  return {
    files: Object.keys(sources),
    source: {
      space,
      where,
      path: selection.tune?.path ?? [...selection.home, 'tune'],
      vars: selection.vars,
      defines,
      fixed: { set: overrides.set ?? {}, defines: typedDefines(project) },
    },
    launchOnly: Object.keys(space).filter(isLaunchOnly),
  };
}

const hasWord = (text: string, word: string) => !/^\w+$/.test(word) || new RegExp(`\\b${word}\\b`).test(text);

const hasSpace = ({ tune }: Selection) => Object.keys(tune?.value.space ?? {}).length > 0;

/** Nothing when only a build can tell which launch is meant, or what to propose. */
export function surveyUnbuilt(job: BundledJob, traits: DeviceTraits, propose: boolean): Survey | undefined {
  const project = loadProject(job);
  const { pad, overrides } = project;
  const selection = selectLaunch(pad, overrides, [overrides.kernel ?? '']);
  const dependsOnKernels = pad.launches !== undefined && selection.seed.length > 0;
  if (dependsOnKernels || (propose && !hasSpace(selection))) return undefined;
  const survey = surveyOf(project, selection, traits);
  return propose ? tunable(survey, project, traits) : survey;
}

export function surveyBuilt(job: BundledJob, prepared: Prepared, traits: DeviceTraits, propose: boolean): Survey {
  const { project, built, planned } = prepared;
  const { kernels } = built.report;
  const select = ({ pad, overrides }: Project) =>
    selectLaunch(
      pad,
      overrides,
      kernels.map(({ name }) => name),
    );
  const asItIs = surveyOf(project, select(project), traits);
  if (!propose) return asItIs;
  if (hasSpace(select(project))) return tunable(asItIs, project, traits);

  const proposal = proposeSpace({
    form: planned.form,
    plan: launchable(prepared),
    kernels,
    device: traits,
    defines: project.defines,
    model: built.model,
    isGroupFixed: project.overrides.local !== undefined,
  });
  if (!proposal) {
    throw new Refusal(
      'Found nothing to tune: the group size is fixed, and no define looks like a choice. List the values to try in the pad: "tune": { "space": { "TILE": [8, 16, 32] } }.',
    );
  }
  const padText = editPad(project.padText, proposal);
  const edited = loadProject({ ...job, bundle: withPadText(job.bundle, padText) });
  return { ...tunable(surveyOf(edited, select(edited), traits), edited, traits), proposal, proposedPad: padText };
}
