import { Bug, ChevronLeft, ChevronRight, X } from 'lucide-react';
import { useState } from 'react';
import { groupOf, itemIn, itemText, parseItem, stepName } from '../../core/debug/items';
import { cutTraceText, keptTurnsText } from '../../core/debug/remarks';
import type { DebugResult } from '../../core/debug/result';
import { turnsAround } from '../../core/debug/view';
import { plural } from '../../core/format';
import { failureOf } from '../../core/outcome';
import { placeText } from '../../core/session/problems';
import { shortcutText, useRunSettings } from '../api';
import { Button, IconButton, Notice, Section, Select, TextField } from '../ui';
import { chooseItem, chooseLaunch, chooseTurn, debugFinding, endDebugging, findItemWhere, moveItem } from './actions';
import { Counter } from './counter';
import { stepCommands } from './step-commands';
import { type Shown, useDebug, useIsFresh } from './store';
import { Variables } from './variables';
import { DebugButton, WithValues } from './with-values';

function LaunchPicker({ result: { steps, launch } }: { result: DebugResult }) {
  const chosen = steps.findIndex(({ launches }) => launches.includes(launch.index));
  const { launches = [] } = steps[chosen] ?? {};
  const turn = launches.indexOf(launch.index);
  return (
    <>
      {steps.length > 1 && (
        <>
          <span className="muted">Step</span>
          <Select
            label="Step of the pad"
            value={String(chosen)}
            options={steps.map((step, at) => ({ value: String(at), label: stepName(steps, step) }))}
            onChange={(at) => {
              const others = steps[Number(at)]?.launches ?? [];
              chooseLaunch(others[Math.min(turn, others.length - 1)] ?? 0);
            }}
          />
        </>
      )}
      {launches.length > 1 && (
        <>
          <span className="muted">Repeat</span>
          <Counter
            label="repeat of the step"
            value={turn}
            count={launches.length}
            onChange={(at) => chooseLaunch(launches[at] ?? 0)}
          />
        </>
      )}
    </>
  );
}

function ItemPicker({ result: { item, launch } }: { result: DebugResult }) {
  const [problem, setProblem] = useState<string>();
  const { groupId, localId } = groupOf(item, launch);
  function commit(text: string) {
    try {
      chooseItem(itemIn(launch, parseItem(text)));
      setProblem(undefined);
    } catch (error) {
      setProblem(failureOf(error).message);
    }
  }
  return (
    <>
      <span className="muted">Item</span>
      <span className="debug-counter">
        <IconButton icon={ChevronLeft} label="Previous work-item" onClick={() => moveItem(-1)} />
        <TextField
          mono
          className="grow"
          label="Work-item"
          title="Its global id, such as 37 or 3, 4"
          invalid={problem !== undefined}
          value={item.slice(0, launch.rank).join(', ')}
          onCommit={commit}
          onFocus={() => setProblem(undefined)}
        />
        <IconButton icon={ChevronRight} label="Next work-item" onClick={() => moveItem(1)} />
      </span>
      {problem ? (
        <p className="debug-beside toned tone-danger" role="alert">
          {problem}
        </p>
      ) : (
        <p className="debug-beside muted">
          local id {itemText(localId, launch.rank)} in group {itemText(groupId, launch.rank)}
        </p>
      )}
    </>
  );
}

function WhenField() {
  const [text, setText] = useState('');
  const line = useDebug(({ place }) => place?.line);
  return (
    <>
      <span className="muted">Find</span>
      <TextField
        mono
        label="First work-item where"
        title={`Finds the first work-item for which this is ever true on line ${line}, such as isnan(sum). 12: sum < 0 names another line.`}
        placeholder={`true on line ${line}`}
        value={text}
        onChange={setText}
        onKeyDown={({ key }) => key === 'Enter' && findItemWhere(text)}
      />
    </>
  );
}

function Notices({ result: { findings, notes, trace } }: { result: DebugResult }) {
  const { failure, sought, differences, isPaused, shown } = useDebug();
  const isLive = useRunSettings(({ live }) => live);
  const isFresh = useIsFresh();
  const [finding] = findings;
  const [site] = finding?.sites ?? [];
  return (
    <div className="debug-notices stack" role="status">
      {(failure || (!isFresh && (isPaused || !isLive))) && (
        <Notice tone={failure ? 'danger' : 'warning'} actions={<DebugButton title="Debug again" />}>
          {failure?.message ?? 'These values are from an earlier text or device.'}
        </Notice>
      )}
      {sought && (!sought.isFound || shown?.cursor === shown?.trace.hit) && (
        <Notice tone={sought.isFound ? 'accent' : 'warning'}>{sought.message}</Notice>
      )}
      {finding && (
        <Notice
          tone="danger"
          actions={site && <Button onClick={() => debugFinding(finding, site)}>Go to that access</Button>}
        >
          {finding.message}
          {findings.length > 1 && ` Check lists ${plural(findings.length - 1, 'more')}.`} Stray writes were left out,
          and stray reads gave zeros.
        </Notice>
      )}
      {[...notes, ...differences.slice(0, 1)].map(({ message }) => (
        <Notice key={message} tone="warning">
          {message}
        </Notice>
      ))}
      {trace.isCut && <Notice tone="warning">{cutTraceText}</Notice>}
    </div>
  );
}

const mostLoops = 3;

function Loops({ shown: { view, trace, cursor } }: { shown: Shown }) {
  const all = view.loops.filter(({ loop }) => loop.count > 1);
  const around = all.filter(({ turn }) => cursor && turn && turnsAround(cursor).includes(turn));
  // A long list would push the variables out of sight.
  const loops = all.length > mostLoops && around.length > 0 ? around : all;
  if (loops.length === 0) return null;
  return (
    <Section title="Turns of loops">
      <div className="debug-fields">
        {loops.flatMap(({ loop, turn }) => {
          const { number, position, count, hasGap } = loop;
          return [
            <span key={number} className="muted" title={position.file}>
              {position.file === trace.steps[0]?.point.position.file
                ? `Line ${position.line}`
                : placeText(position.file, position.line)}
            </span>,
            <Counter
              key={`${number} turn`}
              label={`turn of the loop on line ${position.line}`}
              value={Math.min(turn?.number ?? 0, count - 1)}
              count={count}
              onChange={(wanted) => chooseTurn(loop, wanted)}
            />,
            hasGap && (
              <p key={`${number} gap`} className="debug-beside muted">
                {keptTurnsText(loop)} Choose another to move the window.
              </p>
            ),
          ];
        })}
      </div>
    </Section>
  );
}

export default function DebugPanel() {
  return (
    <WithValues
      icon={Bug}
      purpose="See every value of one work-item beside the code, and step through it in both directions."
    >
      {(shown) => (
        <>
          <div className="panel-bar debug-steps" role="toolbar" aria-label="Steps">
            {stepCommands.map(({ id, title, shortcut, icon, run }) => (
              <IconButton
                key={id}
                icon={icon}
                label={title}
                title={`${title} (${shortcutText(shortcut)})`}
                onClick={run}
              />
            ))}
            <span className="grow" />
            <IconButton icon={X} label="End debugging" onClick={endDebugging} />
          </div>
          <div className="scroll" role="group" aria-label="Debugger" tabIndex={0} data-item={shown.result.item.join()}>
            <div className="section debug-fields">
              <LaunchPicker result={shown.result} />
              <ItemPicker result={shown.result} />
              <WhenField />
            </div>
            <Notices result={shown.result} />
            <Loops shown={shown} />
            <Variables shown={shown} />
          </div>
        </>
      )}
    </WithValues>
  );
}
