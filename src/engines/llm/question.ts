/** What is put to the model, beside the message. */
export interface Question {
  readonly instructions: string;
  readonly schema: object;
  /** The schema without its lists of choices. It reads an answer that the dispatcher is to refuse. */
  readonly openSchema: object;
}

export const CONFIDENCE = { type: 'number', minimum: 0, maximum: 1 } as const;
