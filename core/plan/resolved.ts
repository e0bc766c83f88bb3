import type { Json, PadPath } from '../outcome';
import type { FormField } from './form';

/** What planning found for each setting, kept as it goes so that the form has it even when planning fails later. */
export class ResolvedValues {
  private readonly values = new Map<string, { resolved: Json; guessed: boolean }>();

  /** The first turn of a loop stands for all. */
  note(path: PadPath, resolved: Json | undefined, guessed = false): void {
    if (resolved !== undefined && !this.values.has(path.join('\0'))) this.replace(path, resolved, guessed);
  }

  replace(path: PadPath, resolved: Json, guessed: boolean): void {
    this.values.set(path.join('\0'), { resolved, guessed });
  }

  field(path: PadPath, written: Json | undefined): FormField {
    return { path, written, guessed: false, ...this.values.get(path.join('\0')) };
  }
}
