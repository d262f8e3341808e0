/**
 * A Nest application whose providers serve as actions, under /ops.
 *
 *     node bin/run-ts.js examples/nest/main.ts
 *     curl localhost:3000/ops/semantic -H 'X-Staff: maria' --json '{"input": "book the garden room"}'
 */
import { join } from 'node:path';

import { Logger, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { Request } from 'express';
import { TypesafeModule } from 'tinystruct-typesafe/nest';

import { Bookings, Calendar, type SignedInRequest } from './bookings';

@Module({
  imports: [
    TypesafeModule.forRoot({
      providers: [Bookings],
      configFile: [join(__dirname, 'application.properties'), ...process.argv.slice(2)],
      authorize: ({ effect, caller }) => effect === 'read' || caller.context?.user !== undefined,
      http: { prefix: '/ops' },
    }),
  ],
  providers: [Bookings, Calendar],
})
class AppModule {}

async function main(): Promise<void> {
  Logger.overrideLogger(['error', 'warn']);
  const app = await NestFactory.create(AppModule);
  // This stands in for your sign-in, such as Passport, and proves nothing: anyone can send the header.
  app.use((request: Request & SignedInRequest, _response: unknown, next: () => void) => {
    const id = request.get('x-staff');
    if (id) request.user = { id };
    next();
  });
  app.enableShutdownHooks();
  await app.listen(Number(process.env.PORT ?? 3000), '127.0.0.1');
  console.log(`${await app.getUrl()}/ops`);
}

void main();
