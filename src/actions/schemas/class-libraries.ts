import type * as Transformer from 'class-transformer';
import type { MetadataStorage } from 'class-transformer/types/MetadataStorage';
import type * as Validator from 'class-validator';
import type { ValidationExecutor } from 'class-validator/types/validation/ValidationExecutor';

import { lazy, withInstallAdvice } from '../../lazy';

export interface ClassLibraries {
  readonly constraints: Validator.MetadataStorage;
  readonly transforms: MetadataStorage;
  readonly fromPlain: Transformer.TransformationType;
  readonly instantiate: typeof Transformer.plainToInstance;
  readonly validate: (instance: object) => Validator.ValidationError[] | Promise<Validator.ValidationError[]>;
}

/** Two of the parts needed are not on the libraries' main entries. */
const packages = lazy<
  [
    typeof Validator,
    typeof Transformer,
    { defaultMetadataStorage: MetadataStorage },
    { ValidationExecutor: typeof ValidationExecutor },
  ]
>((): unknown[] => {
  // A bundle must hold the same copies as users' decorators write to, so a bundler has to see these names.
  try {
    return [
      require('class-validator'),
      require('class-transformer'),
      require('class-transformer/cjs/storage'),
      require('class-validator/cjs/validation/ValidationExecutor'),
    ];
  } catch (error) {
    const install = 'class-validator class-transformer';
    throw withInstallAdvice(error, { install, neededBy: 'A class as an input or a schema' });
  }
});

export function classLibraries(): ClassLibraries {
  const [validator, transformer, storage, execution] = packages();
  return {
    constraints: validator.getMetadataStorage(),
    transforms: storage.defaultMetadataStorage,
    fromPlain: transformer.TransformationType.PLAIN_TO_CLASS,
    instantiate: transformer.plainToInstance,
    // `validateSync` would skip asynchronous constraints unseen, and `validate` always answers with a promise.
    validate(instance) {
      const executor = new execution.ValidationExecutor(new validator.Validator(), {
        forbidUnknownValues: false,
      });
      const errors: Validator.ValidationError[] = [];
      executor.execute(instance, undefined as never, errors);
      return executor.awaitingPromises.length > 0
        ? Promise.all(executor.awaitingPromises).then(() => errors)
        : errors;
    },
  };
}
