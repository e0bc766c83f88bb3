import { plural } from '../format';
import type { Failure } from '../outcome';
import { fileName } from '../pad/names';
import type { Diagnostic } from './report';

export function buildFailure(diagnostics: Diagnostic[]): Failure {
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const { file, line, column, message } = errors[0] ?? { message: 'see the log' };
  const place = file ? `${fileName(file)}:${line}:${column}: ` : '';
  const count = errors.length > 1 ? ` with ${plural(errors.length, 'error')}. The first` : '';
  return { status: 'build-failed', message: `The build failed${count}: ${place}${message}`, file, line, column };
}
