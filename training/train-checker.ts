// Trains the checker, and goes on where it stopped: node bin/run-ts.js training/train-checker.ts CORPUS [OPTIONS]
import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Evidence } from '../src/engines/local/checker/calibration';
import { createChecker } from '../src/engines/local/checker/checker';
import {
  CHECKER_FACTS,
  CHECKER_GRAPH,
  type CheckerFacts,
  readCheckerGraph,
} from '../src/engines/local/checker/weights';
import { loadEncoder } from '../src/engines/local/encoder/load-encoder';
import { DEFAULT_ENCODER, obtainModel } from '../src/engines/local/encoder/obtain-model';
import { chooseRuntime } from '../src/engines/local/encoder/runtime';
import { createSplitter, type Splitter } from '../src/engines/local/encoder/word-pieces';
import { createLogger } from '../src/logger';
import { exampleOf } from './checker/examples';
import { evidenceOn, outcomesOf, remembering } from './checker/held-out';
import { callOf, drawProbes, PROBES_FILE } from './checker/probes';
import { type Proposal, proposals, type Proposer } from './checker/propose';
import { heldOutSamples, heldOutSuites, lessonsOfRound } from './checker/rounds';
import { type Corpus, readCorpus } from './corpus';
import { rememberingEncoder } from './data/remembering-encoder';
import { readSuites } from './data/suite';
import { FITTING_FOLDER, readStrangers } from './folds-file';
import { python } from './python';
import { report } from './report';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    base: { type: 'string', default: DEFAULT_ENCODER },
    work: { type: 'string', default: join(FITTING_FOLDER, 'checker') },
    rounds: { type: 'string', default: '13' },
    seed: { type: 'string', default: '0' },
    threads: { type: 'string', default: '1' },
  },
});
const inWork = (name: string): string => join(options.work, name);
const [BASE, CHECKPOINT] = [inWork('base.onnx'), inWork('checker.pt')];
/** The learning rate is level at first, and falls to nothing over this many last rounds. */
const FALLING_ROUNDS = 3;

/** A file is whole or absent, since one that exists is not made again. */
function writeLines(path: string, lines: readonly object[]): string {
  writeFileSync(`${path}.draft`, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  renameSync(`${path}.draft`, path);
  return path;
}

function fitCalibration(name: string, cases: readonly object[]): Evidence {
  return JSON.parse(python('calibrate.py', writeLines(inWork(`${name}.jsonl`), cases))) as Evidence;
}

async function train(rounds: number, corpus: Corpus, proposer: Proposer, split: Splitter): Promise<void> {
  for (let round = 0; round < rounds; round++) {
    const lessons = inWork(`round-${round}.jsonl`);
    if (!existsSync(lessons)) writeLines(lessons, await lessonsOfRound(corpus, round, proposer, split));
    const rates = [round, round + 1].map((done) => String(Math.min(1, (rounds - done) / FALLING_ROUNDS)));
    const flags = ['--rates', ...rates, '--seed', options.seed, '--threads', options.threads];
    python('train_checker.py', BASE, CHECKPOINT, lessons, ...flags);
  }
  python('export_checker.py', BASE, CHECKPOINT, CHECKER_GRAPH);

  // The probes are committed, so they come from the project's own catalogs.
  const probes = drawProbes(heldOutSuites(readSuites(join(__dirname, 'pairs'))));
  const probed = writeLines(
    inWork('probes.jsonl'),
    probes.map((probe) => exampleOf(callOf(probe), split)),
  );
  const verdicts = JSON.parse(python('score_checker.py', BASE, CHECKPOINT, probed)) as number[];
  writeLines(
    PROBES_FILE,
    probes.map((probe, index) => ({ trained: verdicts[index], ...probe })),
  );
}

async function main(): Promise<void> {
  const rounds = Number(options.rounds);
  if (positionals[0] === undefined || !Number.isInteger(rounds) || rounds < 0) {
    throw new Error('Usage: training/train-checker.ts CORPUS [OPTIONS]. See docs/embedded-engine.md.');
  }
  const { fingerprint, graph, tokenizer } = await obtainModel(options.base, { logger: createLogger() });
  const networkFor = readStrangers(fingerprint);
  mkdirSync(options.work, { recursive: true });
  writeFileSync(BASE, graph);
  const corpus = readCorpus(positionals[0], { withTools: true });
  const settings = { model: options.base, runtime: chooseRuntime(undefined, console) };
  const encoder = rememberingEncoder(await loadEncoder(settings), FITTING_FOLDER);
  const proposer: Proposer = { encoder, networkFor };

  await train(rounds, corpus, proposer, createSplitter(new TextDecoder().decode(tokenizer)));

  // From here on it is the quantised graph that answers, as it will for users.
  const tuned = await loadEncoder({ ...settings, tunedFor: readCheckerGraph });
  const checker = remembering(createChecker(tuned.tuned!));
  const heldOut: Proposal[] = [];
  for await (const proposal of proposals(heldOutSamples(corpus.samples), proposer)) heldOut.push(proposal);
  const { together, alone } = await evidenceOn(heldOut, checker);
  const calibration = {
    together: fitCalibration('together', together),
    alone: fitCalibration('alone', alone),
  };
  const facts: CheckerFacts = { encoder: fingerprint, calibration };
  writeFileSync(CHECKER_FACTS, `${JSON.stringify(facts, null, 2)}\n`);

  console.log('On catalogs held out from both, without the checker and with it:');
  console.table(report(await outcomesOf(heldOut)));
  console.table(report(await outcomesOf(heldOut, { checker, calibration })));
  await Promise.all([encoder.close(), tuned.close()]);
}

main().catch((error: unknown) => {
  console.error(error);
  process.exitCode = 1;
});
