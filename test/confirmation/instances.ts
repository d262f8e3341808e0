import { type ChildProcess, fork } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** How many calls the races are over. CI runs them with 1,000. */
export const RACE_CALLS = Number(process.env.RACE_CALLS ?? 100);

/** The parent's end of a process such as instance-process.js. */
export class Instance extends EventEmitter {
  readonly #child: ChildProcess;
  readonly exited: Promise<unknown[]>;

  constructor(program: string, properties: object, runLog: string) {
    super();
    this.#child = fork(join(__dirname, program), [JSON.stringify({ properties, runLog })], {
      execArgv: [],
    });
    this.exited = once(this.#child, 'exit');
    this.#child.on('message', (message: { event: string }) => this.emit(message.event, message));
  }

  tell(command: string, input?: unknown) {
    this.#child.send({ command, input });
  }

  async ask(command: string, input?: unknown): Promise<string[]> {
    this.tell(command, input);
    const [reply] = await Promise.race([once(this, 'done'), this.exited.then(() => [])]);
    if (!reply) throw new Error(`The instance exited during ${command}.`);
    return reply.output;
  }

  /** Leaves it with nothing to do, and resolves with its exit code. */
  async abandon() {
    this.#child.disconnect();
    return (await this.exited)[0];
  }

  async kill() {
    this.#child.kill('SIGKILL');
    await this.exited;
  }
}

/** Starts instances for a suite's tests, and reads which held calls they really ran. */
export function useInstances(program = 'instance-process.js') {
  const started: Instance[] = [];
  let folder: string;
  const runLog = () => join(folder, 'runs');
  beforeEach(() => {
    folder = mkdtempSync(join(tmpdir(), 'typesafe-runs-'));
    writeFileSync(runLog(), '');
  });
  afterEach(async () => {
    await Promise.all(started.splice(0).map((instance) => instance.kill()));
    rmSync(folder, { recursive: true });
  });
  return {
    async start(properties: object) {
      const instance = new Instance(program, properties, runLog());
      started.push(instance);
      await instance.ask('ready');
      return instance;
    },
    runs: () => readFileSync(runLog(), 'utf8').split('\n').filter(Boolean),
  };
}
