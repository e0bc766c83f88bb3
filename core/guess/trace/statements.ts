import type { Declaration, Expression, Statement, StatementOf } from '../../source/ast';
import { spaceOf } from '../../source/check/types';
import { declarationsIn } from '../../source/walk';
import { compare, truthOf } from './compare';
import { initialValue } from './expressions';
import { anyValue, constant, type Form } from './form';
import { runLoop } from './loops';
import { type Machine, mergeStates, type State } from './machine';
import { remember, startOf } from './memory';
import { noteGuard } from './patterns';
import { fromGroup, overlaps } from './sources';
import { arrayOf, type Type } from './types';
import { asForm, opaque, type Region, type Value, valueOfType } from './values';

function storedVariable(machine: Machine, declared: Type, isLocal: boolean, init?: Expression): Value {
  const isOpen = declared.kind === 'array' && declared.length === Infinity && init?.kind === 'list';
  const type = isOpen ? arrayOf(declared.element, init.items.length) : declared;
  const region: Region = { isLocal, sizeBytes: type.sizeBytes, loaded: new Map() };
  const place = startOf(region, type);
  const fill = (item: Expression): void => {
    if (item.kind === 'list') item.items.forEach(({ value }) => fill(value));
    else remember(machine, place, machine.evaluate(item));
  };
  const { isQuiet } = machine;
  machine.isQuiet = false;
  if (init) fill(init);
  machine.isQuiet = isQuiet;
  return { kind: 'stored', place };
}

export function valueOfDeclaration(machine: Machine, { type: syntax, init }: Declaration): Value {
  const type = machine.typeOf(syntax);
  const isLocal = type.kind !== 'pointer' && spaceOf(machine.unit, syntax) === 'local';
  if (type.kind === 'array' || isLocal) return storedVariable(machine, type, isLocal, init);
  const value = init ? initialValue(machine, init, type) : valueOfType(type, (scalar) => constant(0, scalar));
  return value.kind === 'opaque' ? valueOfType(type, (scalar) => anyValue(scalar)) : value;
}

/** Runs `work`, then forgets the variables that `statements` declare. */
function scoped(machine: Machine, statements: Statement[], work: () => void): void {
  work();
  for (const statement of statements) for (const variable of declarationsIn(statement)) machine.values.delete(variable);
}

function branch(machine: Machine, { condition, whenTrue, whenFalse }: StatementOf<'if'>): void {
  const test = truthOf(machine, machine.evaluate(condition));
  if (machine.mode === 'survey') noteGuard(machine, test, whenTrue, whenFalse);
  const [thenFacts, elseFacts] = [machine.factsIf(test, true), machine.factsIf(test, false)];
  const otherwise = thenFacts ? machine.fork(elseFacts) : elseFacts && { values: machine.values, facts: elseFacts };
  machine.resume(thenFacts && { values: machine.values, facts: thenFacts });
  const { trace, isUnderGroupTest } = machine;
  const operationsBefore = trace.operations;
  machine.isUnderGroupTest ||= overlaps(test.sources, fromGroup);
  machine.execute(whenTrue);
  const first = machine.leave();
  const operationsIfTrue = trace.operations;
  trace.operations = operationsBefore;
  machine.resume(otherwise);
  if (whenFalse) machine.execute(whenFalse);
  trace.operations = Math.max(trace.operations, operationsIfTrue);
  machine.isUnderGroupTest = isUnderGroupTest;
  machine.resume(mergeStates([first, machine.leave()]));
}

function select(machine: Machine, { value, cases }: StatementOf<'switch'>): void {
  const { frame } = machine;
  const { breaks } = frame;
  const subject = asForm(machine.evaluate(value));
  const tests = cases.map(
    (entry) => entry.value && compare(machine, '==', subject, asForm(machine.evaluate(entry.value))),
  );
  const isUnmatched = tests.every((test) => !test || machine.factsIf(test, false));
  const enter = (test?: Form) =>
    machine.fork(test ? machine.factsIf(test, true) : isUnmatched ? machine.facts : undefined);
  const entries = tests.map(enter);
  const skipped: State | undefined = tests.includes(undefined) ? undefined : enter();
  machine.leave();
  frame.breaks = [];
  cases.forEach(({ statements }, index) => {
    machine.resume(mergeStates([machine.leave(), entries[index]]));
    statements.forEach((statement) => machine.execute(statement));
  });
  machine.resume(mergeStates([machine.leave(), skipped, ...frame.breaks]));
  frame.breaks = breaks;
}

export function execute(machine: Machine, statement: Statement): void {
  const { frame } = machine;
  if (statement.kind === 'label') {
    machine.resume(mergeStates([machine.leave(), ...(frame.gotos.get(statement.label) ?? [])]));
    frame.gotos.delete(statement.label);
    return execute(machine, statement.statement);
  }
  if (!machine.isReached) return;
  const jump = (to: State[]) => void to.push(...[machine.leave() ?? []].flat());
  switch (statement.kind) {
    case 'block':
      return scoped(machine, statement.statements, () =>
        statement.statements.forEach((inner) => execute(machine, inner)),
      );
    case 'declare':
      for (const variable of statement.declarations)
        if (!variable.isTypedef) machine.values.set(variable, valueOfDeclaration(machine, variable));
      return;
    case 'expression':
      return void machine.evaluate(statement.expression);
    case 'if':
      return branch(machine, statement);
    case 'for':
      return scoped(machine, statement.init ? [statement.init] : [], () => {
        if (statement.init) execute(machine, statement.init);
        runLoop(machine, statement);
      });
    case 'while':
    case 'do':
      return runLoop(machine, statement);
    case 'switch':
      return select(machine, statement);
    case 'return': {
      const value = statement.value ? machine.evaluate(statement.value) : opaque;
      const state = machine.leave();
      if (state) frame.returns.push({ state, value });
      return;
    }
    case 'break':
      return jump(frame.breaks);
    case 'continue':
      return jump(frame.continues);
    case 'goto': {
      const waiting = frame.gotos.get(statement.label) ?? [];
      frame.gotos.set(statement.label, waiting);
      return jump(waiting);
    }
    case 'unknown':
      return statement.partial && execute(machine, statement.partial);
    case 'empty':
    case 'pragma':
      return;
  }
}
