export interface SourceFile {
  /** Absolute. */
  path: string;
  /** Decoded, with any C++ raw-string wrapper blanked out. Lines and columns are the user's. */
  text: string;
}

/** One translation unit, as a compiler would see it. */
export interface SourceInput {
  /** The prelude files, then the source. */
  files: SourceFile[];
  /** `NAME` or `NAME(parameters)`, and its replacement. The device's predefined macros are among them. */
  defines: Record<string, string>;
  /** The header that `#include "name"` means inside the file `from`. */
  findInclude(name: string, from: string): SourceFile | undefined;
}
