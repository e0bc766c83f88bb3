import { defineConfig } from 'vitest/config';
import { usualDrivers } from './test/drivers.ts';

Object.assign(process.env, usualDrivers());

const kernelsAsText = {
  name: 'kernels-as-text',
  transform: (text: string, id: string) => (id.endsWith('.cl') ? `export default ${JSON.stringify(text)}` : undefined),
};

export default defineConfig({
  plugins: [kernelsAsText],
  test: {
    projects: [
      { extends: true, test: { name: 'unit', include: ['test/unit/**/*.test.ts'], testTimeout: 30_000 } },
      {
        extends: true,
        test: { name: 'driver', include: ['test/driver/**/*.test.ts'], testTimeout: 120_000, hookTimeout: 120_000 },
      },
    ],
  },
});
