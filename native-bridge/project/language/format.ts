import { dirname, join } from 'node:path';
import { format, initSync } from '@wasm-fmt/clang-format/web';
import { limits } from '../../../core/limits';
import { Refusal } from '../../../core/outcome';
import { isFile } from '../../common/files/read';
import { textOnDisk } from '../bundle/disk';
import { readWasm } from '../../common/source/wasm';

interface FormatRequest {
  file: string;
  text: string;
  tabSize: number;
  insertSpaces: boolean;
}

function styleFileIn(folder: string): string | undefined {
  const found = ['.clang-format', '_clang-format'].map((name) => join(folder, name)).find(isFile);
  return found ?? (dirname(folder) === folder ? undefined : styleFileIn(dirname(folder)));
}

function defaultStyle({ tabSize, insertSpaces }: FormatRequest): string {
  return JSON.stringify({
    BasedOnStyle: 'LLVM',
    ColumnLimit: 100,
    IndentWidth: tabSize,
    TabWidth: tabSize,
    UseTab: insertSpaces ? 'Never' : 'ForIndentation',
    AllowShortIfStatementsOnASingleLine: 'WithoutElse',
    // Kernel headers often depend on their order.
    SortIncludes: 'Never',
  });
}

export function formatSource(request: FormatRequest): { text: string } {
  const styleFile = styleFileIn(dirname(request.file));
  const style = styleFile ? textOnDisk(styleFile, limits.padBytes).text : defaultStyle(request);
  initSync(readWasm('@wasm-fmt/clang-format/clang-format.wasm'));
  try {
    return { text: format(request.text, 'kernel.cl', style) };
  } catch (error) {
    const advice = styleFile ? ` Check ${styleFile}.` : '';
    throw new Refusal(`clang-format refused: ${error instanceof Error ? error.message : String(error)}.${advice}`);
  }
}
