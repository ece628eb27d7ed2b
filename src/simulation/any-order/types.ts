/** How many pods of a group find no node, at the scheduler's best and at its worst. */
export interface PendingRange {
  readonly least: number;
  readonly most: number;
}
