import type { Logger } from '../logger';
import type { EventType, Listener } from './events';

/** As results have it, since that is what people search a log for. */
const STATUSES: Record<EventType, string> = {
  executed: 'EXECUTED',
  held: 'NEEDS_CONFIRMATION',
  approved: 'APPROVED',
  refused: 'REJECTED',
  failed: 'FAILED',
  cancelled: 'CANCELLED',
  expired: 'EXPIRED',
};

/** One line for each outcome. Values may be personal data, so they are left out unless asked for. */
export function logOutcomes(logger: Logger, withArguments: boolean): Listener {
  return (event) => {
    const { type, action, confidence, pendingId } = event;
    const line = [STATUSES[type], 'code' in event && event.code, action, confidence, pendingId]
      .filter(Boolean)
      .join(' ');
    if (withArguments) logger.info(`${line} ${JSON.stringify(event.arguments ?? {})}`);
    else logger.debug(line);
  };
}
