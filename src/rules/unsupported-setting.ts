import { Rule } from './rule';
import { Severity } from '../model/settings';

export const unsupportedSetting: Rule = {
  id: 'unsupported-setting',
  severity: Severity.WARNING,
  summary: 'A pool has a setting that its provisioner cannot write.',
  *check({ pools }) {
    for (const pool of pools) {
      for (const sentence of pool.declared?.unsupported ?? []) {
        yield {
          pool,
          message: `has a setting that its config cannot ensure: ${sentence}`,
          fix: 'remove the setting, or see to it by other means and acknowledge this',
        };
      }
    }
  },
};
