import { Forecast } from '../../simulation/sizing/forecast';
import { RuleContext } from '../rule';

export interface CapacityContext extends RuleContext {
  readonly forecast: Forecast;
}
