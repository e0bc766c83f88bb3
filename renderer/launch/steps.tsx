import { Plus, Trash2 } from 'lucide-react';
import { memo } from 'react';
import type { Json } from '../../core/outcome';
import type { FormLaunchStep, FormStep, LaunchForm } from '../../core/plan/form';
import { listOfText, numberOfText } from '../../core/form/field-text';
import { pathOfStep } from '../../core/form/launch-edits';
import { useSession } from '../api';
import { Badge, IconButton, Section, Select } from '../ui';
import { Argument, type FormNames } from './arguments';
import { editLaunch, useField } from './field';
import { TextRow } from './rows';

function LaunchRows({ step, names }: { step: FormLaunchStep; names: FormNames }) {
  const global = useField(step.global);
  const local = useField(step.local);
  const offset = useField(step.offset);
  return (
    <>
      <TextRow
        name="Global"
        label="Global size"
        title="Work-items in each dimension"
        field={global}
        parse={listOfText}
      />
      <TextRow
        name="Local"
        label="Local size"
        title="The work-group size"
        field={{ ...local, isGuess: local.isGuess && local.value !== undefined }}
        parse={listOfText}
        placeholder="driver's choice"
      />
      {offset.value !== undefined && <TextRow name="Offset" label="Global offset" field={offset} parse={listOfText} />}
      {step.args.map((item) => (
        <Argument key={item.arg.name} item={item} names={names} />
      ))}
    </>
  );
}

const otherSteps = {
  copy: { title: 'Copy', name: 'From, to', parse: listOfText },
  swap: { title: 'Swap', name: 'Buffers', parse: listOfText },
  repeat: { title: 'Repeat', name: 'Times', parse: numberOfText },
};

function OtherRows({ step }: { step: Exclude<FormStep, FormLaunchStep> }) {
  const field = useField(step.field);
  const { title, name, parse } = otherSteps[step.kind];
  // Without its one value it would be no step at all.
  const set = (value: Json | undefined) => value !== undefined && field.set(value);
  return <TextRow name={name} label={`${title}: ${name}`} field={{ ...field, set, reset: undefined }} parse={parse} />;
}

interface StepProps {
  step: FormStep;
  names: FormNames;
  canRemove: boolean;
}

export const Step = memo(function Step({ step, names, canRemove }: StepProps) {
  const title = step.kind === 'launch' ? step.kernel : otherSteps[step.kind].title;
  const hasGuesses =
    step.kind === 'launch' && [step.global, ...step.args.map(({ field }) => field)].some(({ guessed }) => guessed);
  return (
    <div
      className="launch-step"
      role="group"
      aria-label={`Step ${title}`}
      data-nested={step.depth > 0}
      style={{ marginLeft: step.depth * 8 }}
    >
      <Section
        title={step.kind === 'launch' ? <span className="mono">{title}</span> : title}
        actions={
          <>
            {hasGuesses && (
              <Badge tone="guess" title="Values in this colour are guessed from the kernel. Edit one to set it.">
                guessed values
              </Badge>
            )}
            {canRemove && (
              <IconButton
                icon={Trash2}
                label={`Remove the step ${title}`}
                onClick={() => editLaunch([{ path: pathOfStep(step) }])}
              />
            )}
          </>
        }
      >
        {step.kind === 'launch' ? <LaunchRows step={step} names={names} /> : <OtherRows step={step} />}
      </Section>
    </div>
  );
});

export const AddStep = memo(function AddStep({ home, buffers }: { home: LaunchForm['home']; buffers: string[] }) {
  const kernels = useSession(({ lastBuild }) => lastBuild?.build.kernels) ?? [];
  const pair = buffers.slice(0, 2);
  const steps: [string, Json][] = [
    ...kernels.map(({ name }): [string, Json] => [`Launch ${name}`, { kernel: name }]),
    ...(pair.length === 2
      ? (['copy', 'swap'] as const).map((kind): [string, Json] => [
          `${otherSteps[kind].title} two buffers`,
          { [kind]: pair },
        ])
      : []),
  ];
  const add = (chosen: string) =>
    editLaunch([{ path: [...home, 'steps', -1], value: steps.find(([title]) => title === chosen)?.[1] }]);
  return (
    <Select
      className="add-step"
      icon={Plus}
      label="Add a step"
      value=""
      options={[{ value: '', label: 'Add a step', disabled: true }, ...steps.map(([title]) => title)]}
      onChange={add}
    />
  );
});
