import { describeGaps } from './partial';
import { safeLine } from './plain-text';
import { ONE } from '../model/quantity';
import { isGpuResource, Resources } from '../model/resources';
import { formatTaint, Taint } from '../model/taint';
import { someOf } from '../model/text';
import { Gap } from '../model/view';
import { LABEL, NVIDIA_GPU } from '../model/well-known';
import { ImportedCluster, ImportedPool } from '../operations/import/import';
import { Label } from '../operations/node-labels';

const HEADER = `// The node pools of a cluster, from "cdk8s-placement import". Each is made elsewhere: it can place
// workloads and is checked, but emits nothing. Sizes are those of each pool's largest node.
//
// To take a pool over, give the Cluster a provisioner, and turn NodePool.fromAttributes(...) into
// new NodePool(...), or new DedicatedNodePool(...) if it has taints. Remove the labels and the
// selector that its platform sets, and compare what synth writes with the pool's present config
// before you apply it.`;

const MEBIBYTE = 1024n * 1024n * ONE;
const ENUMS: ReadonlyMap<string | undefined, string> = new Map([
  ['arm64', 'Architecture.ARM64'],
  ['windows', 'OperatingSystem.WINDOWS'],
]);

/** A cdk8s program, in TypeScript. */
export function importProgram(
  { pools, leftOut, extendedResourceToleration }: ImportedCluster,
  missing: readonly Gap[],
): string[] {
  const variables = new Set<string>();
  const code = pools.map((pool) => declaration(pool, variableFor(pool.name, variables)));
  const has = (test: (pool: ImportedPool) => unknown, name: string): string[] =>
    pools.some(test) ? [name] : [];
  const imported = [
    ...has((pool) => pool.architecture === 'arm64', 'Architecture'),
    'Cluster',
    ...has(() => true, 'NodePool'),
    ...has((pool) => pool.os === 'windows', 'OperatingSystem'),
    ...has((pool) => pool.taints.length + pool.startupTaints.length, 'Taint'),
  ];
  const settings = [
    ...(extendedResourceToleration ? ['extendedResourceToleration: true'] : []),
    ...(leftOut.length > 0 ? ['hasUndeclaredNodes: true'] : []),
  ];
  return [
    ...(missing.length > 0 ? [comment(`Partial view: ${describeGaps(missing)}.`), '//'] : []),
    HEADER,
    `import { ${['App', 'Chart', ...has(({ allocatable }) => mebibytes(allocatable), 'Size')].join(', ')} } from 'cdk8s';`,
    `import { ${imported.join(', ')} } from 'cdk8s-placement';`,
    '',
    'const app = new App();',
    ...(leftOut.length > 0
      ? [
          comment(
            `No label tells ${someOf(leftOut)} from the other nodes, so no pool describes them.`,
          ),
        ]
      : []),
    `export const cluster = new Cluster(app, 'cluster'${settings.length > 0 ? `, { ${settings.join(', ')} }` : ''});`,
    "export const chart = new Chart(app, 'pools');",
    '',
    ...code.flatMap((lines) => [...lines, '']),
    'app.synth();',
  ];
}

function declaration(pool: ImportedPool, variable: string): string[] {
  const { name, selector, taints, startupTaints, instanceTypes, zones, os, architecture } = pool;
  // A system or architecture that has no enum member is given as a label.
  const unusual = (
    [
      [LABEL.os, os],
      [LABEL.arch, architecture],
    ] as Label[]
  ).filter(
    ([key, value]) =>
      value &&
      !/^(linux|windows|amd64|arm64)$/.test(value) &&
      !selector.some(([used]) => used === key),
  );
  const props = {
    selector: record(selector),
    labels: record([...pool.labels, ...unusual]),
    taints: array(taints.map(taintCode)),
    startupTaints: array(startupTaints.map(taintCode)),
    allocatable: allocatableCode(pool.allocatable),
    instanceTypes: array(instanceTypes.map(literal)),
    zones: array(zones.map(literal)),
    architecture: ENUMS.get(architecture),
    os: ENUMS.get(os),
    spot: pool.spot || undefined,
    minNodes: pool.minNodes,
    maxNodes: pool.maxNodes,
  };
  return [
    ...pool.remarks.map(comment),
    `export const ${variable} = NodePool.fromAttributes(chart, ${literal(name)}, {`,
    '  cluster,',
    ...fields(props).map((field) => `  ${field},`),
    '});',
  ];
}

function allocatableCode(allocatable: Resources): string | undefined {
  const gpu = allocatable.has(NVIDIA_GPU)
    ? NVIDIA_GPU
    : [...allocatable.keys()].find(isGpuResource);
  const [cpu, memory] = [allocatable.get('cpu'), mebibytes(allocatable)];
  const others = [...allocatable].filter(
    ([resource]) => !['cpu', 'memory', gpu].includes(resource),
  );
  return braces(
    fields({
      cpu: cpu && Number(cpu) / 1000,
      memory: memory > 0n ? `Size.mebibytes(${memory})` : undefined,
      gpus: gpu && allocatable.get(gpu)! / ONE,
      gpuResource: gpu && gpu !== NVIDIA_GPU ? literal(gpu) : undefined,
      resources: record(others.map(([resource, amount]) => [resource, String(amount / ONE)])),
    }),
  );
}

function mebibytes(allocatable: Resources): bigint {
  return (allocatable.get('memory') ?? 0n) / MEBIBYTE;
}

function taintCode(taint: Taint): string {
  return `Taint.parse(${literal(formatTaint(taint))})`;
}

function fields(props: Record<string, unknown>): string[] {
  return Object.entries(props)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}: ${value}`);
}

function record(entries: readonly Label[]): string | undefined {
  return braces(entries.map(([key, value]) => `${literal(key)}: ${literal(value)}`));
}

function braces(items: readonly string[]): string | undefined {
  return items.length > 0 ? `{ ${items.join(', ')} }` : undefined;
}

function array(items: readonly string[]): string | undefined {
  return items.length > 0 ? `[${items.join(', ')}]` : undefined;
}

// What safeLine writes for a control character is TypeScript's escape for it too.
function literal(text: string): string {
  return `'${safeLine(text.replace(/['\\]/g, '\\$&'))}'`;
}

function comment(text: string): string {
  return `// ${safeLine(text)}`;
}

function variableFor(name: string, taken: Set<string>): string {
  const words = name
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter((word, i, all) => word !== '' && (word !== 'pool' || i === 0 || i < all.length - 1));
  const stem = [...words, 'pool']
    .map((word, i) =>
      i === 0 ? word.replace(/^\d/, '_$&') : word[0].toUpperCase() + word.slice(1),
    )
    .join('');
  let variable = stem;
  for (let n = 2; taken.has(variable); n++) variable = `${stem}${n}`;
  taken.add(variable);
  return variable;
}
