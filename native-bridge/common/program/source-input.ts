import { limits } from '../../../core/limits';
import type { SourceInput } from '../../../core/source/input';
import { includeCandidates, type Project } from './project';
import { type ScannedFile, scanFile } from './scanned-file';

export interface ScannedInput extends SourceInput {
  files: ScannedFile[];
  findInclude(this: void, name: string, from: string): ScannedFile | undefined;
}

/** One source as a compiler sees it. `predefined` is the device's own macros. A header is read when it is asked for. */
export function sourceInputOf(project: Project, source: string, predefined: Record<string, string>): ScannedInput {
  const read = (path: string) => scanFile(path, project.texts.read(path, limits.sourceBytes));
  return {
    files: [...project.prelude.filter((path) => path !== source), source].map(read),
    defines: { ...predefined, ...project.defines },
    findInclude(name, from) {
      const path = includeCandidates(project, name, from, source).find((candidate) => project.texts.has(candidate));
      return path === undefined ? undefined : read(path);
    },
  };
}
