import type { Diagnostic } from '../../build/report';
import type { DeviceTraits } from '../../device/device';
import type { Fix, Position, TextEdit } from '../../outcome';
import type { Pad } from '../../pad/schema';
import type { ProgramModel, UnitModel } from '../../source/model';

/** What a fix would add to a pad. Paths are absolute. */
export interface Additions {
  includePaths: string[];
  prelude: string[];
  defines: Record<string, string>;
}

export const noAdditions: Additions = { includePaths: [], prelude: [], defines: {} };

/** The files around a program. */
export interface Nearby {
  /** The closest folder from which `#include "name"` would work. */
  headerFolder(name: string, from: string): string | undefined;
  /** Kernel sources and headers that seem to define one of the names, closest first. */
  filesDefining(names: readonly string[], source: string): string[];
  /** The number that a file there, host code included, defines a macro as. */
  macroValue(name: string, source: string): string | undefined;
  /** A source as it would be after the additions. Undefined when a file cannot be read. */
  modelWith(source: string, additions: Additions): UnitModel | undefined;
  /** A path as the pad spells it. */
  relative(path: string): string;
}

export interface BuildFacts {
  succeeded: boolean;
  diagnostics: Diagnostic[];
  model: ProgramModel;
  /** The file of each of the model's units. */
  sources: string[];
  pad: Pad;
  flags: string[];
  traits: DeviceTraits;
  nearby: Nearby;
}

export function withFixes(diagnostic: Diagnostic, fixes: (Fix | undefined)[]): Diagnostic {
  const all = [...(diagnostic.fixes ?? []), ...fixes].filter((fix) => fix !== undefined);
  const distinct = [...new Map(all.map((fix) => [fix.title, fix])).values()];
  return distinct.length > 0 ? { ...diagnostic, fixes: distinct } : diagnostic;
}

export function withAdvice(diagnostic: Diagnostic, advice: string): Diagnostic {
  return { ...diagnostic, message: `${diagnostic.message.replace(/(?<![.?!])$/, '.')} ${advice}` };
}

/** Puts text in place of `length` characters. */
export function replaceAt({ file, line, column }: Position, length: number, text: string): TextEdit {
  return { file, line, column, endLine: line, endColumn: column + length, text };
}

export const isOnLine = (diagnostic: Diagnostic, { file, line }: Position) =>
  diagnostic.file === file && diagnostic.line === line;

/** The name that a compiler says it does not know. */
export function undeclaredName({ message }: Diagnostic): string | undefined {
  return /(?:undeclared identifier|unknown type name|implicit declaration of function|undeclared function) '([^']+)'/.exec(
    message,
  )?.[1];
}

/** A name that belongs to compilers and devices, and that a pad should not define. */
export const isReserved = (name: string) => /^(_[_A-Z]|cl_|CL_|CLK_|FP_|POCL)/.test(name);
