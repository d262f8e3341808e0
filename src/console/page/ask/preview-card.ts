/** The call that is about to run, with what the person can do about it. */
import { button, h } from '../dom.js';
import { CallCard } from '../parts/call-card.js';
import { notice } from '../parts/notice.js';
import { api, catalog } from '../server/api.js';
import { Failure } from '../server/connection.js';
import { previews } from '../server/previews.js';
import type { Call, Executed, Held } from '../server/shapes.js';

export interface PreviewEvents {
  readonly onChange: () => void;
  /** The call has been run, or left for the approvals list. */
  readonly onHandedOver: () => void;
}

/** Takes a held call or, from a server that holds none, the checked values that a call by name will repeat. */
export function previewCard(call: Held | Call, { onChange, onHandedOver }: PreviewEvents): CallCard {
  const held = 'pendingId' in call ? call : undefined;
  const card = new CallCard(call);
  const run = async (): Promise<void> => {
    previews.release(held);
    await card.run(() => (held ? api.confirm(held.pendingId) : callByName(call)));
    onHandedOver();
  };
  const keep = (): void => {
    previews.release(held);
    card.end(
      notice('plain', 'Kept for later', 'It waits under ', h('a', { href: '#approvals' }, 'Approvals'), '.'),
    );
    onHandedOver();
  };
  const discard = (): void => {
    previews.abandon();
    card.end(notice('plain', 'Discarded', 'Nothing ran.'));
  };

  const action = catalog.find(call.action);
  const runButton = button(action?.effect === 'destructive' ? 'danger' : 'primary', 'Run', run);
  card.offer({
    buttons: [
      runButton,
      Boolean(action?.arguments.length) && button('secondary', 'Change', onChange),
      held && button('quiet', 'Decide later', keep),
      button('quiet', 'Discard', discard),
    ],
    expiresAt: held?.expiresAt,
    afterExpiry: button('secondary', 'Review again', onChange),
    // It may have run, so a changed copy could do the same thing twice.
    afterFailure: held && [
      runButton,
      button('secondary', 'Reject', () => card.reject(held.pendingId).then(onHandedOver)),
    ],
  });
  return card;
}

async function callByName({ action, arguments: values, stated = values }: Call): Promise<Executed> {
  const result = await api.call({ action, arguments: stated });
  if (result.status === 'REJECTED') throw new Failure(result.code, result.reason);
  return result;
}
