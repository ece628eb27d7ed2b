import { Rule } from './rule';
import { Severity } from '../model/settings';
import { describeProblem } from '../scheduling/wording';

export const invalidPlacement: Rule = {
  id: 'invalid-placement',
  severity: Severity.ERROR,
  summary: 'The API server would refuse the workload or its pods.',
  *check({ workloads }) {
    for (const { workload, refusals } of workloads) {
      for (const problem of refusals) {
        yield {
          workload,
          message: `would be refused by the API server: ${describeProblem(problem)}`,
          fix: problem.fix,
        };
      }
    }
  },
};
