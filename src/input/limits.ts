import { Fault } from '../model/problem';

const MB = 1024 * 1024;

/** How much input we take. A cluster stores no object over 1.5 MB. */
export const LIMITS = {
  jsonBytes: 8192 * MB,
  /** YAML is parsed whole, and a dump of this size just fits a heap of 2 GB. */
  yamlBytes: 256 * MB,
  /** Keys count too. A dump of `yamlBytes` has 20 million, and denser text takes more memory. */
  yamlValues: 21_000_000,
  /** One document, or one item of a list. */
  objectBytes: 64 * MB,
  depth: 200,
  /** The values that aliases and merge keys may add to one file. */
  aliasedValues: 2_000_000,
} as const;

export const PAST_LIMIT = {
  jsonBytes: {
    message: `is larger than the limit of ${LIMITS.jsonBytes / MB} MB for JSON`,
    fix: 'split it into several files',
  },
  yamlBytes: {
    message: `is larger than the limit of ${LIMITS.yamlBytes / MB} MB for YAML`,
    fix: 'save it with "-o json", which is read as a stream',
  },
  yamlValues: {
    message: `holds more than the limit of ${LIMITS.yamlValues} keys and values for YAML`,
    fix: 'split it into several files, or save it with "-o json", which is read as a stream',
  },
  objectBytes: {
    message: `one object is larger than the limit of ${LIMITS.objectBytes / MB} MB`,
    fix: 'give a List, or one document for each object',
  },
  depth: {
    message: `nests deeper than the limit of ${LIMITS.depth} levels`,
    fix: 'remove the nesting, or the alias that refers to itself',
  },
  aliasedValues: {
    message: `its aliases expand past the limit of ${LIMITS.aliasedValues} values`,
    fix: 'use fewer aliases of aliases',
  },
} satisfies Record<keyof typeof LIMITS, Fault>;
