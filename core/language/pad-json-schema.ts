import * as z from 'zod/mini';
import { padSchema } from '../pad/schema';

/** The pad's JSON Schema, for the app's editor and, as docs/clpad.schema.json, for any other. */
export function padJsonSchema() {
  return {
    title: 'CLPad pad',
    ...z.toJSONSchema(padSchema, { target: 'draft-7' }),
    allowComments: true,
    allowTrailingCommas: true,
  };
}
