import { Cpu, Download } from 'lucide-react';
import { useState } from 'react';
import type { Failure } from '../../core/outcome';
import { announceFailure, copyText, workbench } from '../api';
import { Button, Empty } from '../ui';
import { tryAgain } from './follow';

export function MissingTools({ title, failures }: { title: string; failures: Failure[] }) {
  const [fetching, setFetching] = useState(false);
  const tools = failures.flatMap(({ missingTool }) => missingTool ?? []);
  const commands = tools.map(({ command }) => command);
  async function fetchTools() {
    setFetching(true);
    const outcome = await workbench.fetchCudaTools().finally(() => setFetching(false));
    if (outcome.status === 'ok') tryAgain();
    else announceFailure(outcome);
  }
  const action = (
    <>
      {tools.some(({ name }) => name === 'ptxas' || name === 'nvdisasm') && (
        <Button
          variant="primary"
          icon={Download}
          disabled={fetching}
          title="Downloads ptxas and nvdisasm from conda-forge, under NVIDIA's licence"
          onClick={() => void fetchTools()}
        >
          {fetching ? 'Fetching…' : "Get NVIDIA's tools"}
        </Button>
      )}
      {commands.length > 0 && <Button onClick={() => void copyText(commands.join('\n'))}>Copy command</Button>}
      <Button onClick={tryAgain}>Try again</Button>
    </>
  );
  return (
    <Empty icon={Cpu} title={title} action={action}>
      {failures.map(({ message }) => (
        <p key={message}>
          {message.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}
        </p>
      ))}
    </Empty>
  );
}
