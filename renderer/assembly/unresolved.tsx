import { describeUnresolved } from '../../core/nvidia/unresolved';
import { own } from '../../core/text';
import { Notice } from '../ui';
import './assembly.css';
import type { Compilation } from './store';

/** Why a kernel has no figures, or without `kernel`, why some of the program's have none. */
export function UnresolvedNotice({ compilation, kernel }: { compilation: Compilation; kernel?: string }) {
  const { unresolved } = compilation;
  const calls = kernel === undefined ? undefined : own(unresolved, kernel);
  const shown = kernel === undefined ? unresolved : calls && { [kernel]: calls };
  return shown ? (
    <div className="unresolved" role="note" aria-label="Unresolved calls">
      <Notice tone="warning">{describeUnresolved(shown)}</Notice>
    </div>
  ) : null;
}
