import type { Expression, TypeSyntax } from '../ast';
import type { Checker, UnitModel } from '../model';
import { constantOf } from './constant';
import { layoutOf } from './layout';
import { typeOf } from './typer';

/** Types, constants and layouts lead to one another through declarations, so their depth is not the tree's. */
const maxDepth = 1000;

/** Each answer is worked out once. A question that depends on itself has none. */
export function createChecker(unit: () => UnitModel): Checker {
  let depth = 0;

  function remembered<Question, Answer>(work: (unit: UnitModel, question: Question) => Answer | undefined) {
    const answers = new Map<Question, Answer | undefined>();
    return (question: Question): Answer | undefined => {
      if (answers.has(question) || depth >= maxDepth) return answers.get(question);
      answers.set(question, undefined);
      depth++;
      const answer = work(unit(), question);
      depth--;
      answers.set(question, answer);
      return answer;
    };
  }

  return {
    typeOf: remembered<Expression, TypeSyntax>(typeOf),
    constantOf: remembered(constantOf),
    layoutOf: remembered(layoutOf),
  };
}
