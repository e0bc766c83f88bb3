import type { Json } from '../outcome';
import type { FormField, LaunchForm } from './form';

export const fieldKey = ({ path }: Pick<FormField, 'path'>): string => JSON.stringify(path);

/** The guessed fields by key. Each is labelled with its kernel, since another kernel's launch has the same paths. */
function guessedFields({ steps, buffers }: LaunchForm): Map<string, { owner: string; value: Json }> {
  const launches = steps.filter((step) => step.kind === 'launch');
  const kernels = launches.map(({ kernel }) => kernel).join();
  const owned = (owner: string, fields: (FormField | undefined)[]) =>
    fields.flatMap((field) =>
      field?.guessed && field.resolved !== undefined
        ? [[fieldKey(field), { owner, value: field.resolved }] as const]
        : [],
    );
  return new Map([
    ...launches.flatMap(({ kernel, global, local, offset, args }) =>
      owned(kernel, [global, local, offset, ...args.map(({ field }) => field)]),
    ),
    ...buffers.flatMap(({ type, shape, init, image }) => owned(kernels, [type, shape, init, image])),
  ]);
}

/** What each guess was before, by `fieldKey`, for those that are guesses in both forms and differ. */
export function changedGuesses(before: LaunchForm, after: LaunchForm): Map<string, Json> {
  const earlier = guessedFields(before);
  const changed = new Map<string, Json>();
  for (const [key, { owner, value }] of guessedFields(after)) {
    const was = earlier.get(key);
    if (was?.owner === owner && JSON.stringify(was.value) !== JSON.stringify(value)) changed.set(key, was.value);
  }
  return changed;
}
