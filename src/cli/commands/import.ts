import { Command, Option } from 'commander';
import { Gap } from '../../model/view';
import { importCluster, ImportedCluster } from '../../operations/import/import';
import { importData } from '../../report/import-data';
import { importProgram } from '../../report/import-program';
import { partialText } from '../../report/partial';
import { requireNodes } from '../empty-view';
import { Formats, usualFormats } from '../formats';
import { addInputFlags, addOutputFlag, viewFor } from '../options';
import { print } from '../terminal';

interface Answer {
  readonly cluster: ImportedCluster;
  readonly missing: readonly Gap[];
}

const FORMATS: Formats<Answer> = usualFormats(
  ({ cluster, missing }) => importProgram(cluster, missing),
  ({ cluster, missing }) => importData(cluster, missing),
);

export const summary = 'What is this cluster, written as NodePool code?';

export function define(command: Command): void {
  addInputFlags(command, { omit: ['namespace', 'selector'] });
  addOutputFlag(command, Object.keys(FORMATS));
  // Nodes have no namespace, and kubectl then ignores these too.
  command.addOption(new Option('-n, --namespace <name>').hideHelp());
  command.addOption(new Option('-A, --all-namespaces').hideHelp());
  command.action(async ({ output }: { readonly output: string }) => {
    const view = await viewFor(command, [], { allNamespaces: true });
    requireNodes(view, { orPools: true });
    // The program goes to a file, where its own comment would not be seen at once.
    process.stderr.write(partialText(view.missing).join('\n'));
    print(FORMATS[output]({ cluster: importCluster(view), missing: view.missing }));
  });
}
