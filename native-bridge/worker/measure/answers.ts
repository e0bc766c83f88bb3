import type { Api } from '../../../core/contract/call';
import type { Driver } from '../driver';
import type { measureWorkerCalls } from './protocol';

export const measureAnswers = (_driver: Driver): Api<typeof measureWorkerCalls> => ({});
