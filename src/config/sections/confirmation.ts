import type { SettingsReader } from '../settings-reader';

const SERVICE = 'typesafe.confirmation.service';
const WORKFLOW = /^(?:workflow|org\.tinystruct\.typesafe\.workflow\.WorkflowConfirmationService)$/i;

export interface ConfirmationSettings {
  readonly enabled: boolean;
  /** A module that exports `createStore`, to use in place of the repository. */
  readonly storeModule: string | undefined;
  readonly timeoutSeconds: number;
  /** For a call that waits for other people than its requester. */
  readonly approvalTimeoutSeconds: number;
  readonly keepCompleted: boolean;
  readonly sweepIntervalSeconds: number;
  readonly maxPendingPerPrincipal: number;
}

export function readConfirmation(read: SettingsReader): ConfirmationSettings {
  const service = read.text(SERVICE) ?? 'none';
  const enabled = service.toLowerCase() !== 'none';
  const isModule = enabled && !WORKFLOW.test(service);
  if (isModule && !/[./\\]/.test(service))
    read.refuse(SERVICE, `is "${service}", but must be workflow, none or the path of a module.`);
  return {
    enabled,
    storeModule: isModule && /[./\\]/.test(service) ? read.modulePath(SERVICE, service) : undefined,
    timeoutSeconds: read.integer('typesafe.routing.confirmation-timeout-seconds') ?? 300,
    approvalTimeoutSeconds: read.integer('typesafe.routing.approval-timeout-seconds') ?? 7 * 24 * 60 * 60,
    keepCompleted: read.flag('typesafe.workflow.keep-completed') ?? false,
    sweepIntervalSeconds: read.integer('typesafe.workflow.sweep-interval-seconds') ?? 300,
    maxPendingPerPrincipal: read.integer('typesafe.workflow.max-pending-per-principal', { min: 0 }) ?? 1000,
  };
}
