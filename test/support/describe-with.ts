import { describeWhen } from './describe-when';
import { findProgram } from './servers';

const has = (...programs: string[]) => programs.every((name) => findProgram(name) !== undefined);

export const describeWithRedis = describeWhen(
  has('redis-server'),
  'It needs redis-server: apt-get install redis-server',
);

export const describeWithPostgres = describeWhen(
  has('initdb', 'postgres'),
  "It needs PostgreSQL's initdb and postgres: apt-get install postgresql",
);

export const describeWithPgBouncer = describeWhen(
  has('initdb', 'pgbouncer'),
  'It needs PgBouncer: apt-get install pgbouncer',
);
