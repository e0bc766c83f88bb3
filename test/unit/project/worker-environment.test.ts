import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workerEnvironment } from '../../../native-bridge/workbench/supervisor/environment';

const environmentFor = (asked: NodeJS.ProcessEnv) => ({
  ...asked,
  ...workerEnvironment({ name: 'any' }, 'own', asked),
});

test("a user's cache and connections are left as they are", () => {
  const asked = { CUDA_CACHE_PATH: 'theirs', CUDA_DEVICE_MAX_CONNECTIONS: '8' };
  expect(environmentFor(asked)).toMatchObject(asked);
});

test("a disabled cache becomes an empty one in the worker's folder", () => {
  const environment = environmentFor({ CUDA_CACHE_DISABLE: '1', CUDA_CACHE_PATH: 'theirs' });
  expect([environment.CUDA_CACHE_DISABLE, environment.CUDA_CACHE_PATH]).toEqual([
    undefined,
    join('own', 'nvidia-cache'),
  ]);
});
