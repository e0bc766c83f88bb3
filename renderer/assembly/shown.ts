import { useMemo } from 'react';
import type { Display, DisplayRequest } from '../../core/nvidia/listing-reader';
import { type Answered, readerFor, useAnswer } from './reader';

/** A display, with the request that it answers. */
export type Shown = Answered<DisplayRequest, Display>;

const ask = (request: DisplayRequest) => readerFor(request).display(request);

/** `isLate` while a long listing is being read, and an earlier one is still shown. */
export function useShown({ language, code, earlierCode, kernel, raw }: DisplayRequest) {
  const request = useMemo(
    (): DisplayRequest => ({ language, code, earlierCode, kernel, raw }),
    [language, code, earlierCode, kernel, raw],
  );
  const shown: Shown | undefined = useAnswer(request, ask);
  return { shown, isLate: shown?.question !== request };
}
