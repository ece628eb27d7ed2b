import { indent, Paint, safeLine } from './plain-text';
import { CommandFix, describeFix, Fix } from '../advice/fix';
import { formatYaml } from '../model/yaml';

type Shown = CommandFix & Pick<Fix, 'podSpecPatch'>;

/** Alternatives, each with its commands. */
export function fixLines(fixes: readonly Shown[], paint: Paint): string[] {
  return fixes.flatMap((fix, index) => {
    const label = paint('green', index === 0 ? 'fix' : 'or');
    const steps = [...fix.commands, ...patchAsYaml(fix)];
    return [`${label}: ${safeLine(describeFix(fix))}`, ...indent(steps.map(safeLine))];
  });
}

/** The change to make by hand, where no command makes it. */
function patchAsYaml({ commands, podSpecPatch }: Shown): string[] {
  if (!podSpecPatch || commands.some((command) => command.includes(' patch '))) return [];
  const removesField = JSON.stringify(podSpecPatch).includes(':null');
  const comment = `# in the pod spec${removesField ? ', where null removes a field' : ''}`;
  const yaml = formatYaml(podSpecPatch);
  return [comment, ...yaml.trimEnd().split('\n')];
}
