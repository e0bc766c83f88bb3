import { jsonDefaults } from 'monaco-editor/languages/features/json/register.js';
import { padJsonSchema } from '../../core/language/pad-json-schema';

/** Every JSON file that the window opens is a pad. */
export function describePads(): void {
  jsonDefaults.setDiagnosticsOptions({
    ...jsonDefaults.diagnosticsOptions,
    schemas: [{ uri: 'clpad:pad-schema', fileMatch: ['*'], schema: padJsonSchema() }],
    // A pad's own `$schema` names a file that the page cannot fetch.
    schemaRequest: 'ignore',
  });
}
