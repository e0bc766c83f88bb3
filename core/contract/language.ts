import * as z from 'zod/mini';
import type { CallHelp, Completions, FileOutline, SymbolInfo } from '../language/symbol';
import type { Outcome } from '../outcome';
import { takes } from './call';
import { jobSchema } from './job';

const inFile = {
  job: jobSchema,
  /** Any file of the job's program. */
  file: z.string(),
  /** Decide what the compiler predefines. Missing when there is no device. */
  traits: z.optional(
    z.object({
      extensions: z.array(z.string()),
      languageVersions: z.array(z.string()),
      languageFeatures: z.optional(z.array(z.string())),
      defaultLanguageVersion: z.optional(z.string()),
      hasImages: z.boolean(),
      nvidiaArch: z.optional(z.string()),
    }),
  ),
};

const atPosition = z.strictObject({ ...inFile, line: z.int(), column: z.int() });

/** The editor's questions. They need no driver, and never wait for a build. */
export const languageCalls = {
  completeAt: takes(atPosition).gives<Completions>(),
  /** For hover and for go to definition. */
  symbolAt: takes(atPosition).gives<SymbolInfo | undefined>(),
  callAt: takes(atPosition).gives<CallHelp | undefined>(),
  outlineOf: takes(z.strictObject(inFile)).gives<FileOutline>(),
  /** The nearest `.clang-format` above the file decides the style. Without one, the editor's indentation is kept. */
  formatSource: takes(
    z.strictObject({ file: z.string(), text: z.string(), tabSize: z.int(), insertSpaces: z.boolean() }),
  ).gives<Outcome<{ text: string }>>(),
};
