// A result as `clpad debug --json` gives it.
import type { DebugResult, LocalMemory, WatchResult } from './result';
import { localCell, localCellCount, visitsHeld, watchCell } from './tables';
import type { Trace } from './trace';
import { Pointers, valueJson } from './values';

function watchJson({ file, line, expression, table }: WatchResult) {
  const pointers = new Pointers(table?.objects ?? []);
  const values = table?.items.flatMap(({ item, visits, place }) =>
    Array.from({ length: visitsHeld(table, visits) }, (_, column) => {
      const { value, problem } = watchCell(table, place, column);
      return { item, visit: table.firstVisit + column, value: value ? valueJson(value, pointers) : null, problem };
    }),
  );
  return { file, line, expression, type: table?.type.name, step: table?.launch.index, values: values ?? [] };
}

function localJson(memory: LocalMemory, barrier: number, { pointers }: Trace) {
  const { position, snapshot } = memory.barriers[barrier - memory.first] ?? {};
  const arrays = (snapshot ? memory.arrays : []).map((array) => {
    const cells = Array.from({ length: localCellCount(array) }, (_, index) => localCell(memory, array, barrier, index));
    return {
      name: array.name,
      type: array.type.name,
      shape: array.lengths,
      values: cells.map(({ value }) => (value ? valueJson(value, pointers) : null)),
      changed: cells.flatMap(({ hasChanged }, index) => (hasChanged ? index : [])),
    };
  });
  return { barrier, barriers: memory.count, file: position?.file, line: position?.line, arrays };
}

export function debugJson(result: DebugResult, trace: Trace, barrier?: number) {
  const { item, launch, watches, writes, local, sought } = result;
  const isMissed = sought?.isFound === false;
  const assignments = isMissed ? [] : trace.values.filter(({ kind }) => kind === 'assign');
  return {
    kernel: launch.kernel,
    step: launch.index,
    item: isMissed ? null : item,
    trace: assignments.map((value) => {
      const { position, name, element } = value;
      return { file: position.file, line: position.line, name, element, value: valueJson(value, trace.pointers) };
    }),
    watches: watches.map(watchJson),
    writes: (writes?.writes ?? []).map(
      ({ launch: step, kernel, file, line, item: writer, value, lanes, copiedFrom }) => ({
        step,
        kernel,
        file,
        line,
        item: writer,
        value: value ?? null,
        lanes,
        copiedFrom,
      }),
    ),
    writeCount: writes?.count,
    local: local && barrier !== undefined ? localJson(local, barrier, trace) : undefined,
  };
}
