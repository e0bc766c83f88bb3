import { expect, test } from 'vitest';
import { optionWords, withFlag, withLanguageVersion } from '../../../core/build/standard-options';

test('a control changes one option, and leaves quoted values whole', () => {
  const words = optionWords('-DNAME="a b" -w -cl-std=CL1.1')!;
  expect(optionWords(withFlag(words, '-w', false))).toEqual(['-DNAME=a b', '-cl-std=CL1.1']);
  expect(optionWords(withLanguageVersion(words, 'CL2.0'))).toEqual(['-DNAME=a b', '-w', '-cl-std=CL2.0']);
  expect(optionWords('-D"open')).toBeUndefined();
});
