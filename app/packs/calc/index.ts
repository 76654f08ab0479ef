import type { Family } from '../family.ts';
import { clearRange, emphasiseRange, setCell } from './cells.ts';
import { enterFormula } from './formula.ts';
import { renameSheet } from './sheets.ts';

export const calcFamilies: Family[] = [setCell, enterFormula, emphasiseRange, clearRange, renameSheet];
