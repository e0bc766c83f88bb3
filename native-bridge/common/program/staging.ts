import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileRefusal } from '../files/errors';
import type { SnapshotUnit } from './snapshot';

/** A scratch folder that holds a unit's headers for a compiler to find with `-I`. */
export class StagingFolder {
  private readonly written = new Map<string, string>();

  constructor(readonly path: string) {}

  /** Call it just before each compile: two units can stage one header differently. */
  hold(unit: Pick<SnapshotUnit, 'headers'>): void {
    try {
      mkdirSync(this.path, { recursive: true });
      for (const { name, text } of unit.headers()) {
        if (this.written.get(name) === text) continue;
        this.written.delete(name);
        writeFileSync(join(this.path, name), text);
        this.written.set(name, text);
      }
    } catch (error) {
      throw fileRefusal('write', this.path, error);
    }
  }
}
