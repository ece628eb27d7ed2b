import { Cloud, MachineType } from './machine-type';
import { cloudOfName, familyOf } from './names';
import { builtInTypes } from './tables';
import { googleCustomType } from './tables/google';
import { canonical } from '../model/json';
import { nearestWord } from '../model/spelling';

interface CloudTypes {
  readonly all: readonly MachineType[];
  readonly byName: ReadonlyMap<string, MachineType>;
  readonly families: ReadonlySet<string>;
}

/** The built-in machine types, and a user's own. Reuse one: answers are cached for each. */
export class MachineCatalog {
  public static readonly BUILT_IN = new MachineCatalog();

  private readonly clouds = new Map<Cloud, CloudTypes>();

  /** @param own types to add. One of a known name corrects the facts that it states. */
  constructor(public readonly own: readonly MachineType[] = []) {}

  /** The type of this name. Azure's names match in any case, as they do on Azure. */
  public find(name: string): MachineType | undefined {
    const cloud = this.own.find((type) => type.name === name)?.cloud ?? cloudOfName(name);
    return this.of(cloud).byName.get(lookupKey(cloud, name)) ?? googleCustomType(name);
  }

  /** Every type of a cloud, but for Google's custom types, which only `find` knows. */
  public all(cloud: Cloud): readonly MachineType[] {
    return this.of(cloud).all;
  }

  public hasFamily(cloud: Cloud, family: string): boolean {
    return this.of(cloud).families.has(family);
  }

  /** The type that an unknown name most likely misspells. One of the same family comes first. */
  public nearestType(name: string, cloud: Cloud = cloudOfName(name)): string | undefined {
    const types = this.all(cloud);
    const family = familyOf(cloud, name);
    const ofFamily = types.filter((type) => type.family === family);
    return nearestWord(name, namesOf(ofFamily)) ?? nearestWord(name, namesOf(types));
  }

  /** The family that an unknown name most likely misspells. */
  public nearestFamily(family: string, cloud: Cloud): string | undefined {
    return nearestWord(family, this.of(cloud).families);
  }

  private of(cloud: Cloud): CloudTypes {
    if (!this.clouds.has(cloud)) this.clouds.set(cloud, this.load(cloud));
    return this.clouds.get(cloud)!;
  }

  private load(cloud: Cloud): CloudTypes {
    const byName = new Map<string, MachineType>();
    const own = this.own.filter((type) => type.cloud === cloud);
    for (const type of [...builtInTypes(cloud), ...own]) {
      const key = lookupKey(cloud, type.name);
      const known = byName.get(key);
      byName.set(key, known ? corrected(known, type) : type);
    }
    const all = [...byName.values()];
    return { all, byName, families: new Set(all.map(({ family }) => family)) };
  }
}

function lookupKey(cloud: Cloud, name: string): string {
  return cloud === 'azure' ? name.toLowerCase() : name;
}

function namesOf(types: readonly MachineType[]): string[] {
  return types.map(({ name }) => name);
}

/** Some listings leave facts out: `az vm list-sizes` counts no GPUs. */
function corrected(known: MachineType, given: MachineType): MachineType {
  const stated = canonical(given);
  return {
    ...known,
    ...stated,
    gpu: (known.gpu || stated.gpu) && { ...known.gpu, ...stated.gpu },
    ec2: (known.ec2 || stated.ec2) && { ...known.ec2, ...stated.ec2 },
  };
}
