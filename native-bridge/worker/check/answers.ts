import type { Api } from '../../../core/contract/call';
import type { Driver } from '../driver';
import type { checkWorkerCalls } from './protocol';

export const checkAnswers = (_driver: Driver): Api<typeof checkWorkerCalls> => ({});
