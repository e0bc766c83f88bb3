import { expect, test } from 'vitest';
import { rightExamples } from '../examples';
import { testDevice, useWorkbench } from '../support';
import { expectSameResults } from './support';

const workbench = useWorkbench();

test.each(rightExamples)('both forms of $id give the pad’s own result', async ({ file }) => {
  for (const { output } of await expectSameResults(workbench, { file, device: testDevice }))
    expect(output).toMatch(/: [\d.]+ ms in \d+ command/);
});
