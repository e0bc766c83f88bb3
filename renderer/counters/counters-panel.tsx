import { Download, Gauge, LoaderCircle } from 'lucide-react';
import { confirmedText, stepText } from '../../core/counters/describe';
import type { Counters } from '../../core/counters/result';
import type { Failure } from '../../core/outcome';
import { copyText, isOccupied, NoResult, runCommand, useSession, useTask } from '../api';
import { chooseKernel } from '../assembly/store';
import { Button, Empty, IconButton, PanelBar, Select, Stale } from '../ui';
import './counters.css';
import { useSourceMarks } from './source-marks';
import { StepView } from './step-view';
import { readCounters, readingCounters, saveReport, useChosenStep } from './store';

function ReadButton({ children }: { children: string }) {
  const disabled = useSession(isOccupied);
  return (
    <Button disabled={disabled} onClick={() => void readCounters()}>
      {children}
    </Button>
  );
}

function Refused({ message, missingTool }: Failure) {
  const action = (
    <>
      {missingTool && <Button onClick={() => void copyText(missingTool.command)}>Copy command</Button>}
      <ReadButton>Try again</ReadButton>
    </>
  );
  return (
    <Empty icon={Gauge} title="No hardware counters" action={action}>
      {message.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}
    </Empty>
  );
}

function Measured({ counters: { steps, confirmed }, isStale }: { counters: Counters; isStale: boolean }) {
  const index = useChosenStep((chosen) => (chosen.index < steps.length ? chosen.index : 0));
  const isBusy = useSession(isOccupied);
  const step = steps[index];
  if (!step) return null;
  const choose = (value: string) => {
    useChosenStep.setState({ index: Number(value) });
    chooseKernel(steps[Number(value)]?.kernel);
  };
  return (
    <>
      <PanelBar>
        {steps.length > 1 ? (
          <Select
            label="Step"
            value={String(index)}
            options={steps.map(({ kernel }, at) => ({ value: String(at), label: `${at + 1}. ${kernel}` }))}
            onChange={choose}
          />
        ) : (
          <b>{step.kernel}</b>
        )}
        <span className="grow truncate muted">{stepText(step)}</span>
        <ReadButton>Read again</ReadButton>
        <IconButton
          icon={Download}
          label="Save a report for Nsight Compute"
          disabled={isBusy}
          onClick={() => void saveReport()}
        />
      </PanelBar>
      <Stale stale={isStale}>
        <div className="scroll" role="group" aria-label="Hardware counters" tabIndex={0}>
          <StepView step={step} />
          <p className="counter-source muted">{confirmedText(confirmed)}</p>
        </div>
      </Stale>
    </>
  );
}

export default function CountersPanel() {
  const { result, isStale, isRunning } = useTask(readingCounters);
  useSourceMarks();
  if (isRunning) {
    return (
      <Empty
        icon={LoaderCircle}
        title="Reading the counters…"
        action={<Button onClick={() => runCommand('run.stop')}>Stop</Button>}
      >
        Nsight Compute repeats each launch many times, which takes a few seconds.
      </Empty>
    );
  }
  if (result?.status === 'ok') return <Measured counters={result} isStale={isStale} />;
  if (result && !isStale) return <Refused {...result} />;
  return (
    <NoResult icon={Gauge} title="Not measured yet" action={<ReadButton>Read the counters</ReadButton>}>
      On an NVIDIA GPU with Nsight Compute installed, this shows what the hardware was waiting for, line by line.
    </NoResult>
  );
}
