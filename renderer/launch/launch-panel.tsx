import { FileSliders, Rocket, StepForward } from 'lucide-react';
import { memo } from 'react';
import type { LaunchForm } from '../../core/plan/form';
import { numberOfText } from '../../core/form/field-text';
import { feedsFloat } from '../../core/form/launch-edits';
import { FixButtons, isForOther, NoResult, runCommand, ShowProblems, usePad, useSession } from '../api';
import { Button, Notice, Section, Stale, useStable } from '../ui';
import { AddField } from '../ui/add-field';
import { BufferCard } from './buffer-card';
import { editLaunch, launchFailure, useField } from './field';
import './launch.css';
import { TextRow } from './rows';
import { AddStep, Step } from './steps';

const Variable = memo(function Variable({
  item: { name, field: formField },
  isFloat,
}: {
  item: LaunchForm['vars'][number];
  isFloat: boolean;
}) {
  const field = useField(formField);
  const slider = Number.isInteger(field.value) && !isFloat ? 'integer' : 'float';
  return (
    <TextRow name={name} label={`Variable ${name}`} isCode removes field={field} parse={numberOfText} slider={slider} />
  );
});

function Form({ form }: { form: LaunchForm }) {
  const names = useStable({ vars: form.vars.map(({ name }) => name), buffers: form.buffers.map(({ name }) => name) });
  const variables = (
    <Section title="Variables">
      {form.vars.map((item) => (
        <Variable key={item.name} item={item} isFloat={feedsFloat(form, item.name)} />
      ))}
      <AddField
        label="New variable"
        placeholder="Add: name = value"
        onAdd={(name, value) => editLaunch([{ path: [...form.home, 'vars', name], value: numberOfText(value || '1') }])}
      />
    </Section>
  );
  return (
    <>
      {form.vars.length > 0 && variables}
      {form.steps.map((step, index) => (
        <Step
          key={index}
          step={step}
          names={names}
          canRemove={form.steps.some((other) => other !== step && other.depth === step.depth)}
        />
      ))}
      {form.buffers.length > 0 && (
        <Section title="Buffers">
          {form.buffers.map((buffer) => (
            <BufferCard key={buffer.name} buffer={buffer} names={names.buffers} />
          ))}
        </Section>
      )}
      {form.vars.length === 0 && variables}
      <div className="section">
        <AddStep home={form.home} buffers={names.buffers} />
      </div>
    </>
  );
}

const LaunchFoot = memo(function LaunchFoot() {
  const canContinue = useSession(({ lastRun }) => lastRun !== undefined);
  return (
    <div className="launch-foot row">
      <Button
        variant="ghost"
        icon={StepForward}
        disabled={!canContinue}
        title="Run again, starting from the last result"
        onClick={() => runCommand('run.continue')}
      >
        Continue
      </Button>
      <span className="grow" />
      <Button
        variant="ghost"
        icon={FileSliders}
        title="Edit these settings as text"
        onClick={() => runCommand('file.openPad')}
      >
        Edit pad
      </Button>
    </div>
  );
});

export function LaunchPanel() {
  const file = useSession((session) => session.file);
  const form = useSession((session) => session.form);
  const failure = useSession(launchFailure);
  const isOld = useSession(({ report }) => report !== undefined && !report.form && report.status === 'build-failed');
  const isOtherLaunch = useSession((session) => isForOther(session, session.report));
  const isBuilt = useSession(({ report }) => report?.status === 'ok');
  const padParses = usePad(({ pad }) => pad !== undefined);

  const notice = failure && (
    <div className="launch-problem">
      <Notice tone="danger" actions={failure.fixes?.length ? <FixButtons fixes={failure.fixes} /> : undefined}>
        {failure.message}
      </Notice>
    </div>
  );
  if (!form || form.steps.length === 0) {
    return (
      notice || (
        <NoResult
          icon={Rocket}
          title={isBuilt ? 'No kernel to launch' : 'The program does not build yet'}
          action={!isBuilt && <ShowProblems />}
        >
          Once a kernel builds, its arguments and sizes are proposed here.
        </NoResult>
      )
    );
  }
  return (
    <>
      <Stale stale={isOld || isOtherLaunch || !padParses}>
        <div key={JSON.stringify([file, form.home])} className="scroll launch-form">
          <Form form={form} />
        </div>
      </Stale>
      {notice}
      <LaunchFoot />
    </>
  );
}
