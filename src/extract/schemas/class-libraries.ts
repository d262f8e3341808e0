import type { ValidationError } from 'class-validator';
import type { MetadataStorage } from 'class-transformer/types/MetadataStorage';
import type { ValidationExecutor } from 'class-validator/types/validation/ValidationExecutor';

import { requireOptional } from '../../config/optional-dependency';
import type { Eventually } from '../core/checks';

export interface ClassLibraries {
  readonly constraints: ReturnType<typeof import('class-validator').getMetadataStorage>;
  readonly transforms: MetadataStorage;
  readonly fromPlain: import('class-transformer').TransformationType;
  readonly instantiate: typeof import('class-transformer').plainToInstance;
  readonly validate: (instance: object) => Eventually<ValidationError[]>;
}

/** Loads both libraries. Two of the parts needed are not on their main entries. */
export function classLibraries(): ClassLibraries {
  return requireOptional('class-validator class-transformer', 'A class as a schema', () => {
    const { getMetadataStorage, Validator } = require('class-validator') as typeof import('class-validator');
    const { plainToInstance, TransformationType } =
      require('class-transformer') as typeof import('class-transformer');
    const storage = require('class-transformer/cjs/storage') as { defaultMetadataStorage: MetadataStorage };
    const execution = require('class-validator/cjs/validation/ValidationExecutor') as {
      ValidationExecutor: typeof ValidationExecutor;
    };
    return {
      constraints: getMetadataStorage(),
      transforms: storage.defaultMetadataStorage,
      fromPlain: TransformationType.PLAIN_TO_CLASS,
      instantiate: plainToInstance,
      // `validateSync` would skip asynchronous constraints unseen, and `validate` always answers with a promise.
      validate(instance) {
        const executor = new execution.ValidationExecutor(new Validator(), { forbidUnknownValues: false });
        const errors: ValidationError[] = [];
        executor.execute(instance, undefined as never, errors);
        return executor.awaitingPromises.length > 0
          ? Promise.all(executor.awaitingPromises).then(() => errors)
          : errors;
      },
    };
  });
}
