import { shapeText } from '../../core/data/formats/stored';
import { formatBytes } from '../../core/format';
import type { BufferResult } from '../../core/run/report';
import { elementCount } from '../../core/types/cl-type';
import { Badge } from '../ui';
import { chooseBuffer } from './store';

function Mark({ result: { comparison, written } }: { result: BufferResult }) {
  if (comparison)
    return <Badge tone={comparison.passed ? 'success' : 'danger'}>{comparison.passed ? 'pass' : 'fail'}</Badge>;
  return written && <Badge title="A step may write it">out</Badge>;
}

export function BufferList({ buffers, chosen }: { buffers: Record<string, BufferResult>; chosen: string }) {
  return (
    <div className="buffer-list" role="radiogroup" aria-label="Buffer">
      {Object.entries(buffers).map(([name, result]) => {
        const size = `${result.type}, ${shapeText(result.shape)}`;
        const bytes = formatBytes(elementCount(result.shape) * result.layout.sizeBytes);
        return (
          <label key={name} title={`${name}: ${size}, ${bytes}${result.guessed ? ', guessed' : ''}`}>
            <input
              type="radio"
              name="shown-buffer"
              aria-label={name}
              checked={name === chosen}
              onChange={() => chooseBuffer(name)}
            />
            <span className="row">
              <span className="mono truncate grow">{name}</span>
              <Mark result={result} />
            </span>
            <span className="buffer-size truncate">{size}</span>
          </label>
        );
      })}
    </div>
  );
}
