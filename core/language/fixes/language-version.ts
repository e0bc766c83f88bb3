import type { Diagnostic } from '../../build/report';
import type { Fix } from '../../outcome';
import { versionNumber } from '../../source/predefined';
import { builtIns } from '../built-ins/table';
import { type BuildFacts, undeclaredName, withAdvice, withFixes } from './facts';

interface Requirement {
  what: string;
  since: number;
  /** An extension, or the feature that OpenCL C 3.0 needs for it. */
  needs?: string;
  /** The code is more likely a mistake than newer OpenCL C. */
  onlyIfAvailable?: boolean;
}

const byMessage: [RegExp, Requirement][] = [
  [/does not support the '(static|extern)'/, { what: 'This storage class', since: 120 }],
  [
    /(program scope|static local|extern) variable must reside in constant|variables in function scope cannot be declared static/,
    { what: 'A global variable', since: 200, needs: '__opencl_c_program_scope_global_variables' },
  ],
  [
    /access qualifier '(__)?read_write'/,
    { what: 'A read_write image', since: 200, needs: '__opencl_c_read_write_images' },
  ],
  [
    /does not support the '(__)?generic'/,
    { what: 'A generic pointer', since: 200, needs: '__opencl_c_generic_address_space' },
  ],
  [/does not support the 'pipe'/, { what: 'A pipe', since: 200, needs: '__opencl_c_pipes' }],
  [/blocks support disabled/, { what: 'A block', since: 200, needs: '__opencl_c_device_enqueue' }],
  [
    /^(?=.*__(global|local) ).*changes address space of pointer/,
    {
      what: 'A pointer that takes any address space',
      since: 200,
      needs: '__opencl_c_generic_address_space',
      onlyIfAvailable: true,
    },
  ],
];

function requirementOf(diagnostic: Diagnostic): Requirement | undefined {
  if (diagnostic.severity !== 'error') return undefined;
  const name = undeclaredName(diagnostic);
  const builtIn = name ? builtIns().get(name) : undefined;
  if (builtIn && builtIn.since > 110) return { what: builtIn.name, since: builtIn.since, needs: builtIn.needs };
  return byMessage.find(([pattern]) => pattern.test(diagnostic.message))?.[1];
}

export const needsNewerLanguage = (diagnostic: Diagnostic) => (requirementOf(diagnostic)?.since ?? 0) >= 200;

function useVersion({ pad }: BuildFacts, version: string): Fix {
  const others = (pad.options ?? '').replace(/(^|\s+)-cl-std=\S+/g, '');
  return {
    title: `Build with -cl-std=${version}`,
    padEdits: [{ path: ['options'], value: `${others} -cl-std=${version}`.trim() }],
  };
}

export function explainLanguageVersion(facts: BuildFacts, diagnostic: Diagnostic): Diagnostic {
  const requirement = requirementOf(diagnostic);
  if (!requirement) return diagnostic;
  const { what, since, needs, onlyIfAvailable } = requirement;
  const { extensions, languageVersions, languageFeatures = [] } = facts.traits;
  const asked = facts.flags.findLast((flag) => flag.startsWith('-cl-std='));
  const hasNeed = (version: number) =>
    !needs ||
    (needs.startsWith('cl_')
      ? extensions.includes(needs) ||
        (needs === 'cl_khr_subgroups' && languageFeatures.includes('__opencl_c_subgroups'))
      : version < 300 || languageFeatures.includes(needs));
  const usable = languageVersions.filter(
    (version) => versionNumber(version) >= since && hasNeed(versionNumber(version)),
  );
  const needed = `${what} needs OpenCL C ${(since / 100).toFixed(1)} or later`;
  const fixes = usable.filter((version) => asked !== `-cl-std=${version}`).map((version) => useVersion(facts, version));
  if (fixes.length > 0) return withFixes(withAdvice(diagnostic, `${needed}.`), fixes.slice(0, 2));
  if (onlyIfAvailable) return diagnostic;
  const lacking = needs && usable.length === 0 ? ` with ${needs}` : '';
  const remedy = facts.traits.isEmulator ? 'the emulator cannot run or check this program' : 'use another device';
  return withAdvice(diagnostic, `${needed}${lacking}. No -cl-std value gives it on this device: ${remedy}.`);
}
