import { type BirpcReturn, createBirpc } from 'birpc';
import { useEffect, useMemo, useState } from 'react';
import { createListingReader, type DisplayRequest, type ListingReader } from '../../core/nvidia/listing-reader';

/** Up to this, reading takes a millisecond or two, and so the answer is painted with the build's own result. */
const shortCharacters = 40_000;

const onPage = createListingReader();
let inWorker: BirpcReturn<ListingReader> | undefined;

function workerReader() {
  if (inWorker) return inWorker;
  const worker = new Worker('listing.worker.js', { type: 'module' });
  return (inWorker = createBirpc<ListingReader>(
    {},
    {
      post: (message) => worker.postMessage(message),
      on: (receive) => worker.addEventListener('message', ({ data }) => receive(data)),
      timeout: -1,
    },
  ));
}

/** Even two short listings can take long to align. */
export const readerFor = ({ code, earlierCode }: DisplayRequest) =>
  earlierCode === undefined && code.length <= shortCharacters ? onPage : workerReader();

export interface Answered<Question, Answer> {
  question: Question;
  answer: Answer;
}

/** The answer to a stable question, at once if it is ready. Until a slow one arrives, the last slow one stays. */
export function useAnswer<Question, Answer>(
  question: Question,
  ask: (question: Question) => Answer | Promise<Answer>,
): Answered<Question, Answer> | undefined {
  const asked = useMemo(() => {
    const reply = ask(question);
    return reply instanceof Promise ? reply.then((answer) => ({ question, answer })) : { question, answer: reply };
  }, [ask, question]);
  const [arrived, setArrived] = useState<Answered<Question, Answer>>();
  useEffect(() => {
    let isWanted = true;
    if (asked instanceof Promise) void asked.then((answered) => isWanted && setArrived(answered));
    return () => void (isWanted = false);
  }, [asked]);
  if (asked instanceof Promise) return arrived;
  if (arrived) setArrived(undefined);
  return asked;
}

/** The last value that was ready, or the first. */
export function useHeld<Value>(value: Value, isReady: boolean): Value {
  const [held, hold] = useState(value);
  if (isReady && held !== value) hold(value);
  return isReady ? value : held;
}
