import { Command, Option } from 'commander';
import { importCluster } from '../../operations/import/import';
import { importProgram } from '../../report/import-program';
import { partialText } from '../../report/partial';
import { requireNodes } from '../empty-view';
import { addInputFlags, viewFor } from '../options';
import { print } from '../terminal';

export const summary = 'What is this cluster, written as NodePool code?';

export function define(command: Command): void {
  addInputFlags(command, { omit: ['namespace', 'selector'] });
  // Nodes have no namespace, and kubectl then ignores these too.
  command.addOption(new Option('-n, --namespace <name>').hideHelp());
  command.addOption(new Option('-A, --all-namespaces').hideHelp());
  command.action(async () => {
    const view = await viewFor(command, [], { allNamespaces: true });
    requireNodes(view, { orPools: true });
    // The program goes to a file, where its own comment would not be seen at once.
    process.stderr.write(partialText(view.missing).join('\n'));
    print(importProgram(importCluster(view), view.missing));
  });
}
