export { childExpressions, ownExpressions } from '../source/walk';
