import type { Calibration, RiskPoint } from '../statistics/calibration';
import { counted, percent } from './document';

// Only numbers and fixed words go into these drawings, so nothing in them needs escaping.
const PLOT = { left: 58, right: 440, top: 16, bottom: 270 };
const TICKS = [0, 0.2, 0.4, 0.6, 0.8, 1];
/** Tops of the risk axis that divide into five round steps. */
const RISK_SCALES = [0.05, 0.1, 0.25, 0.5, 1];

const x = (share: number): number => Math.round(PLOT.left + share * (PLOT.right - PLOT.left));
const y = (share: number): number => Math.round(PLOT.bottom - share * (PLOT.bottom - PLOT.top));
const whole = (share: number): string => `${Math.round(share * 100)}%`;

export function riskChart(curve: readonly RiskPoint[], threshold: number, targetError?: number): string {
  const highest = Math.max(targetError ?? 0, ...curve.map(({ risk }) => risk));
  const top = RISK_SCALES.find((scale) => scale >= highest) ?? 1;
  const dot = (point: RiskPoint, radius: number, style: string): string => {
    const tip = `At ${point.threshold}: ${percent(point.coverage)} would run, ${percent(point.risk)} of them wrong`;
    return `<circle class="${style}" cx="${x(point.coverage)}" cy="${y(point.risk / top)}" r="${radius}"><title>${tip}</title></circle>`;
  };
  const line = curve.map(({ coverage, risk }) => `${x(coverage)},${y(risk / top)}`).join(' ');
  const current = curve.findLast((point) => point.threshold >= threshold);
  return figure({
    title: 'Risk against coverage',
    caption: `Each dot is a threshold, falling from left to right. The ring is the one in force, ${threshold}.${targetError ? ' The dashed line is the target.' : ''}`,
    axes: ['Cases that would run', 'Wrong among those runs'],
    top,
    marks: [
      targetError ? guide(targetError / top, targetError / top) : '',
      `<polyline class="curve" points="${line}"/>`,
      ...curve.map((point) => dot(point, 2.5, 'dot')),
      current ? dot(current, 7, 'ring') : '',
    ],
  });
}

export function reliabilityChart({ bins, calls }: Calibration): string {
  const dots = bins.map((bin) => {
    const tip = `${counted(bin.calls, 'call')}, with a mean confidence of ${percent(bin.meanConfidence)}: ${percent(bin.accuracy)} right`;
    const radius = (3 + 11 * Math.sqrt(bin.calls / calls)).toFixed(1);
    return `<circle class="dot" cx="${x(bin.meanConfidence)}" cy="${y(bin.accuracy)}" r="${radius}"><title>${tip}</title></circle>`;
  });
  return figure({
    title: 'Reliability',
    caption: 'A larger dot holds more calls. One below the dashed line is overconfident.',
    axes: ['Confidence', 'Wholly right'],
    top: 1,
    marks: [guide(0, 1), ...dots],
  });
}

function guide(from: number, to: number): string {
  return `<line class="guide" x1="${x(0)}" y1="${y(from)}" x2="${x(1)}" y2="${y(to)}"/>`;
}

interface Figure {
  readonly title: string;
  readonly caption: string;
  readonly axes: readonly [across: string, up: string];
  /** The value at the top of the upright axis. */
  readonly top: number;
  readonly marks: readonly string[];
}

function figure({ title, caption, axes: [across, up], top, marks }: Figure): string {
  const grid = TICKS.map(
    (tick) => `<path class="grid" d="M${x(0)} ${y(tick)}H${x(1)}M${x(tick)} ${y(0)}V${y(1)}"/>
<text x="${x(tick)}" y="${y(0) + 18}" text-anchor="middle">${whole(tick)}</text>
<text x="${x(0) - 8}" y="${y(tick) + 4}" text-anchor="end">${whole(tick * top)}</text>`,
  );
  return `<figure><h3>${title}</h3><svg viewBox="0 0 462 314" role="img" aria-label="${title}">
${grid.join('\n')}
<text x="${x(0.5)}" y="308" text-anchor="middle">${across}</text>
<text transform="translate(12 ${y(0.5)}) rotate(-90)" text-anchor="middle">${up}</text>
${marks.join('\n')}
</svg><figcaption>${caption}</figcaption></figure>`;
}
