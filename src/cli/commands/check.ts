import type { RegisteredAction } from '../../actions/action';
import { describeApprovers } from '../../actions/approval';
import { whyNeverRoutable } from '../../actions/paths';
import { isReadable, type Parameter } from '../../actions/types';
import { GROUPS_CLAIM, RESOLVER } from '../../config/sections/http';
import type { Settings } from '../../config/settings';
import { Policy } from '../../dispatch/policy';
import { chooseRuntime, type Runtime } from '../../engines/local/encoder/runtime';
import { messageOf } from '../../errors';
import { transportFromSettings } from '../../extract/transports/from-settings';
import type { Command } from '../command';
import { describeAction } from '../help';
import { columns, EXIT, printJson, printLines } from '../terminal';

const RUNTIMES: Record<Runtime, string> = {
  node: 'node (native, from onnxruntime-node)',
  web: 'web (WebAssembly; onnxruntime-node is quicker)',
};

/** Starts everything but the engine, so that what would stop a real start-up stops this too. */
export const check: Command = {
  name: 'check',
  description: 'Check the settings, and explain what each action may do',
  options: [['--json', 'print JSON']],
  async run({ options, workspace }) {
    const { terminal, settings, configFiles } = workspace;
    const actions = (await workspace.application()).registry.list();
    await (await workspace.openDispatcher()).ping();

    const policy = new Policy(settings.routing, actions, workspace.logger);
    const isHeld = (action: RegisteredAction): boolean =>
      policy.fixedRuling(action).mustHold ||
      policy.mustHold(action, {}, { confidence: 1, uncalibrated: settings.provider === 'llm' });
    const routable = actions.filter(({ name }) => policy.isAllowlisted(name));
    const holdsAny = routable.some((action) => isHeld(action) || hasRule(action));
    const needsGroups = routable.some((action) => policy.fixedRuling(action).approvers ?? hasRule(action));
    const warnings = warningsAbout(settings, policy, holdsAny, needsGroups);
    const runtime = runtimeOf(settings, (warning) => warnings.push(warning));
    if (options.json) {
      const explained = actions.map((action) => ({
        ...describeAction(action),
        routable: policy.isAllowlisted(action.name),
        held: isHeld(action),
        approvers: policy.fixedRuling(action).approvers,
        approvalRule: hasRule(action) || undefined,
        notFromSentences: unreadable(action).map(({ key }) => key),
        thresholds: policy.thresholdsFor(action.name),
      }));
      printJson(terminal, {
        status: 'OK',
        configFiles,
        provider: settings.provider,
        runtime,
        settings: settings.entries,
        actions: explained,
        warnings,
      });
      return EXIT.done;
    }
    printLines(terminal.stdout, [
      `Settings (${configFiles.join(', ') || 'no file'}; the rest are defaults):`,
      ...columns(settings.entries.map(({ key, value }) => [key, value])),
      '',
      `Engine: ${settings.provider}`,
      ...(runtime ? [`Runtime: ${RUNTIMES[runtime]}`] : []),
      '',
      'Actions:',
      ...columns(actions.map((action) => [action.name, explain(action, policy, isHeld(action))])),
      '',
      ...(warnings.length > 0 ? warnings.map((warning) => `Warning: ${warning}`) : ['No problems found.']),
    ]);
    return EXIT.done;
  },
};

/** Undefined where the local engine would neither answer nor judge. */
function runtimeOf(
  { provider, secondOpinion, jev, local }: Settings,
  warn: (warning: string) => void,
): Runtime | undefined {
  const isLocal =
    provider === 'local' || (secondOpinion && provider !== 'lexical') || (provider === 'auto' && !jev.apiKey);
  return isLocal ? chooseRuntime(local.runtime, { warn }) : undefined;
}

function explain(action: RegisteredAction, policy: Policy, isHeld: boolean): string {
  const { name, mode } = action;
  if (!policy.isAllowlisted(name)) return `not routable: ${whyNeverRoutable(name) ?? 'not allowlisted'}`;
  const { minimum, auto = 0 } = policy.thresholdsFor(name);
  const unheld = auto > minimum ? `held from ${minimum}, runs from ${auto}` : `runs from ${minimum}`;
  const { approvers } = policy.fixedRuling(action);
  const held = `held for ${approvers ? describeApprovers(approvers) : 'confirmation'} from ${minimum}`;
  const fate = (isHeld ? held : unheld) + (hasRule(action) ? ', subject to its approval rule' : '');
  const where = mode === 'DEFAULT' ? fate : `${fate}, in the mode ${mode} only`;
  const keys = unreadable(action).map(({ key }) => key);
  if (keys.length === 0) return where;
  const isNeeded = unreadable(action).some(({ optional }) => !optional);
  return `${where}; a sentence cannot fill ${keys.join(', ')}, so ${isNeeded ? 'the action' : 'that'} works only by name and as a tool`;
}

function hasRule({ approval }: RegisteredAction): boolean {
  return typeof approval === 'function';
}

function unreadable({ parameters }: RegisteredAction): Parameter[] {
  return parameters.filter((parameter) => !isReadable(parameter));
}

function warningsAbout(
  settings: Settings,
  policy: Policy,
  holdsAny: boolean,
  needsGroups: boolean,
): string[] {
  const { provider, jev, confirmation, storage, routing, http } = settings;
  const holds = holdsAny || routing.autoConfidence !== undefined;
  const checks: [isWrong: boolean, warning: string][] = [
    [policy.allowsNothing, 'No sentence can run anything. List actions in typesafe.routing.allowed-actions.'],
    [
      provider === 'jev' && !jev.apiKey && !jev.endpoint,
      'There is no API key. Set TYPESAFE_API_KEY, or typesafe.provider=local.',
    ],
    [
      holds && !confirmation.enabled,
      'Calls that must be held will be refused. Set typesafe.confirmation.service=workflow.',
    ],
    [
      needsGroups && !http.tokens?.groupsClaim && !http.resolverModule,
      `No caller over HTTP is in a group, so none can be an approver. Set ${GROUPS_CLAIM} or ${RESOLVER}.`,
    ],
    [
      confirmation.enabled && !confirmation.storeModule && storage.repository === 'memory',
      'Held calls end with the process. Set typesafe.workflow.repository to file, redis or database.',
    ],
  ];
  return [
    ...settings.warnings,
    ...policy.warnings,
    ...(provider === 'llm' ? chatModelWarnings(settings) : []),
    ...checks.filter(([isWrong]) => isWrong).map(([, warning]) => warning),
  ];
}

function chatModelWarnings({ llm }: Settings): string[] {
  try {
    transportFromSettings(llm);
    return [];
  } catch (error) {
    return [messageOf(error)];
  }
}
