import { expect, test } from 'vitest';
import { padJsonSchema } from '../../../core/language/pad-json-schema';

test('the published schema is current (renew it with `npx vitest run pad-json-schema -u`)', async () => {
  await expect(`${JSON.stringify(padJsonSchema(), null, 2)}\n`).toMatchFileSnapshot('../../../docs/clpad.schema.json');
});
