import { lazy } from '../../lazy';
import type { SymbolInfo, SymbolKind } from '../symbol';
import { executionFunctions } from './execution';
import { mathFunctions } from './math';
import { memoryFunctions } from './memory';
import { words } from './words';

// The tables have one entry a line: declarations separated by ` ; `, then ` | ` and a description.
// `{a,b=label}` makes one entry for each choice; `$1` repeats the first group's choice and `%1` gives its label.
// `# kind version requirement` starts a section. The requirement is an extension, or an OpenCL C 3.0 feature.

export interface BuiltIn extends SymbolInfo {
  /** The first language version that has it, such as 200. */
  since: number;
  needs?: string;
}

function expandChoices(line: string, group = 1): string[] {
  const [whole, choices] = /\{([^{}]*)\}/.exec(line) ?? [];
  if (!whole || !choices) return [line];
  return choices.split(',').flatMap((choice) => {
    const [text = '', label = text] = choice.split('=');
    return expandChoices(
      line.replace(whole, text).replaceAll(`$${group}`, text).replaceAll(`%${group}`, label),
      group + 1,
    );
  });
}

function availability(since: number, needs: string | undefined): string {
  const version = since > 110 ? ` Since OpenCL C ${(since / 100).toFixed(1)}.` : '';
  if (!needs) return version;
  return needs.startsWith('cl_') ? `${version} Needs ${needs}.` : `${version} In 3.0 it needs the feature ${needs}.`;
}

const generic = ' gentype is any fitting scalar or vector type.';

export const builtIns = lazy(() => {
  const table = new Map<string, BuiltIn>();
  for (const section of `\n${executionFunctions}${mathFunctions}${memoryFunctions}${words}`.split('\n# ').slice(1)) {
    const [heading = '', ...lines] = section.trim().split('\n');
    const [kind, version = '100', needs] = heading.split(' ');
    const since = Number(version);
    for (const line of lines.flatMap((entry) => expandChoices(entry))) {
      const [code = '', text = ''] = line.split(' | ');
      const declarations = code.split(' ; ');
      const name = /[\w$]+(?=\(| ; |$)/.exec(code)?.[0] ?? code;
      const known = table.get(name);
      const description = text + (code.includes('gentype') ? generic : '') + availability(since, needs);
      if (known) known.declarations.push(...declarations);
      else table.set(name, { name, kind: kind as SymbolKind, declarations, description, since, needs });
    }
  }
  return table;
});
