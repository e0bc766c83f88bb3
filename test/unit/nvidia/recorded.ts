import { readFileSync } from 'node:fs';

export const fixtureBytes = (name: string) => readFileSync(new URL(`../../fixtures/nvidia/${name}`, import.meta.url));

export const recorded = (name: string) => fixtureBytes(`recorded/${name}`).toString().replaceAll('\0', '');
