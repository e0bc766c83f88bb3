import type { SourceInput } from '../../../core/source/input';

/** A unit whose source is `/p/k.cl` and whose headers lie beside it. */
export function unitOf(text: string, headers: Record<string, string> = {}, defines = {}): SourceInput {
  return {
    files: [{ path: '/p/k.cl', text }],
    defines,
    findInclude: (name) => (Object.hasOwn(headers, name) ? { path: `/p/${name}`, text: headers[name] } : undefined),
  };
}
