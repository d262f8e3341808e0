import { type Case, type LabelContext, rightValues } from './case';

export interface LabelWarning {
  readonly line: number;
  readonly message: string;
}

/** Labels that are well formed, but that no engine could ever match. They still count against it. */
export function doubtfulLabels(cases: readonly Case[], { actions }: LabelContext): LabelWarning[] {
  return cases.flatMap((labelled) =>
    (actions.get(labelled.action ?? '')?.parameters ?? []).flatMap(({ key, type, optional }) => {
      const { line, input } = labelled;
      const stated = rightValues(labelled, key).filter((value) => value !== null);
      if (stated.length === 0) {
        return optional ? [] : { line, message: `The required argument ${key} has no value.` };
      }
      const isUnstated = type === 'string' && !stated.some((value) => input.includes(String(value)));
      const message = `The ${key} ${JSON.stringify(stated[0])} is not in the input, letter for letter.`;
      return isUnstated ? { line, message } : [];
    }),
  );
}
