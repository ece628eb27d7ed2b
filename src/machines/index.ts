// What the rest of the project uses of this folder. machine-type.ts says what it is for.

export { MachineCatalog } from './catalog';
export { karpenterResources } from './devices';
export { canonicalKey, machineLabels, matchingKey, typeLabelKeys, wellKnownKeys } from './labels';
export type { MachineLabels } from './labels';
export type { Cloud, Device, MachineType } from './machine-type';
export type { NodeSettings } from './node-settings';
export { expectedMemory, nodeSize, offers } from './node-size';
export type { NodeSize } from './node-size';
export {
  cloudOf,
  inferPlatform,
  isKarpenter,
  PLATFORM_NAMES,
  platformOfNodeClass,
} from './platform';
export type { PlatformName } from './platform';
export { catalogOf, choiceOf } from './pool-choice';
export type { PoolChoice } from './pool-choice';
export { isMachineListing, readMachineListing } from './read';
export { readStoredType } from './read/stored';
export type { PoolRequirement, RequirementProblem } from './requirements';
export { typesMeeting } from './types-meeting';
export type { AllowedTypes } from './types-meeting';
export { withMachines } from './with-machines';
