import type { Api } from '../../core/contract/call';
import type { remedyCalls } from '../../core/contract/profile';
import type { Workbench } from '../../core/contract/workbench';
import { attempt } from '../../core/outcome';
import { fixedTexts } from '../../core/profile/fixed-texts';
import type { RemedyTrial } from '../../core/profile/trial';
import type { Bundler } from './bundle/bundler';
import type { WithBundle } from './save/calls';

export const createRemedyCalls = (
  workbench: Workbench,
  bundler: Bundler,
  withBundle: WithBundle,
): Api<typeof remedyCalls> => ({
  tryRemedy: ({ job, fix, warpWidth }) =>
    withBundle(job, async (first): Promise<RemedyTrial> => {
      const fixed = await attempt(() => ({ texts: fixedTexts(first.bundle, fix) }));
      if (fixed.status !== 'ok') return fixed;
      const second = await bundler.bundle({ ...job, unsaved: { ...job.unsaved, ...fixed.texts } });
      const compared = await workbench.compareJobs({ job: first, second });
      if (compared.status !== 'ok') {
        // Its positions are in a text that the user does not have.
        const message = compared.message
          .replace('The first of the two', 'Without the change')
          .replace('The second of the two', 'With the change');
        return { status: compared.status, message };
      }
      return { ...compared, profile: (await workbench.profile({ job: second, warpWidth, aside: true })).profile };
    }),
});
