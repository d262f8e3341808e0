import { measureThroughput } from '../http';
import type { Figure } from './figure';

export async function* http(): AsyncGenerator<Figure> {
  const { ratio, ours, bare } = await measureThroughput();
  yield {
    work: '`POST /semantic`, cached answer, 32 connections',
    beside: 'a bare node:http JSON reply',
    value: ratio,
    unit: '×',
    target: { atLeast: 0.4 },
    detail: `${ours.toFixed(0)} a second, ${bare.toFixed(0)} a second`,
  };
}
