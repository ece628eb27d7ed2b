import { MachineType } from './machine-type';
import { parseAzureName } from './names';

const FIRST_CURRENT_ON_AWS = 5;
const FIRST_CURRENT_ON_AZURE = 4;
const OLD_GOOGLE_FAMILIES = ['f1', 'g1', 'm1', 'n1'];

/** Whether advice should prefer a type. It decides no verdict, so a rough line will do. */
export function isCurrentGeneration({ cloud, family, name }: MachineType): boolean {
  switch (cloud) {
    case 'aws':
      return Number(/^[a-z]+(\d+)/.exec(family)?.[1]) >= FIRST_CURRENT_ON_AWS;
    case 'azure':
      return Number(parseAzureName(name)?.version) >= FIRST_CURRENT_ON_AZURE;
    case 'google':
      return !OLD_GOOGLE_FAMILIES.includes(family);
    case 'alibaba':
      return true;
  }
}
