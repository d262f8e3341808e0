import { printable } from '../../logger';
import type { DialogueEvaluation } from '../dialogues/evaluate';
import { dialogueSections } from '../dialogues/report';
import type { Evaluation } from '../evaluate';
import { reliabilityChart, riskChart } from './charts';
import type { Block, Section } from './document';
import { sectionsOf } from './sections';

const STYLE = `
:root { color-scheme: light dark; --accent: #2f6fde; --mark: #d9730d; --rule: #8884; --wash: #8881 }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.5rem } h2 { font-size: 1.2rem; margin-top: 2.2rem } h3 { font-size: 1rem; margin: 0 }
h1, p, dd { overflow-wrap: anywhere }
table { display: block; overflow-x: auto; border-collapse: collapse; margin: 1rem 0; font-variant-numeric: tabular-nums }
th, td { padding: .25rem 1.2rem .25rem 0; border-bottom: 1px solid var(--rule); text-align: left }
.figure { text-align: right; white-space: nowrap }
pre, article { background: var(--wash); border-radius: 6px; padding: .6rem .9rem; margin: .6rem 0; overflow: auto }
dl { display: grid; grid-template-columns: 5.5rem 1fr; margin: .2rem 0 0 } dd { margin: 0; white-space: pre-wrap }
dt, figcaption { opacity: .75 }
.charts { display: flex; flex-wrap: wrap; gap: 2rem; margin-top: 2rem } figure { flex: 1 1 20rem; margin: 0 }
svg text { font-size: 12px; fill: currentColor } .grid { stroke: var(--rule) }
.curve { fill: none; stroke: var(--accent); stroke-width: 1.5 } .dot { fill: var(--accent); fill-opacity: .8 }
.ring { fill: none; stroke: var(--mark); stroke-width: 2.5 } .guide { stroke: currentColor; stroke-dasharray: 5 4 }
`;

/** One page that needs no other file and runs no script. */
export function renderHtml(evaluation: Evaluation | DialogueEvaluation, title: string): string {
  const charts = 'dialogues' in evaluation ? [] : chartsOf(evaluation);
  const { summary, details } =
    'dialogues' in evaluation ? dialogueSections(evaluation) : sectionsOf(evaluation);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
${element('title', title)}
<style>${STYLE}</style>
${element('h1', title)}
${summary.map(sectionHtml).join('\n')}
<div class="charts">${charts.join('\n')}</div>
${details.map(sectionHtml).join('\n')}
</html>
`;
}

function chartsOf(evaluation: Evaluation): string[] {
  const { riskCurve, calibration, recommendation, minConfidence, autoConfidence } = evaluation;
  return [
    riskChart(riskCurve, Math.max(minConfidence, autoConfidence ?? 0), recommendation?.targetError),
    reliabilityChart(calibration),
  ];
}

function sectionHtml({ title, blocks }: Section): string {
  return [element('h2', title), ...blocks.map(blockHtml)].join('\n');
}

function blockHtml(block: Block): string {
  switch (block.kind) {
    case 'paragraph':
      return element('p', block.text);
    case 'settings':
      return `<pre>${block.lines.map((line) => element('code', line)).join('\n')}</pre>`;
    case 'table': {
      const row = (tag: string, cells: readonly string[]): string =>
        `<tr>${cells.map((cell, at) => element(tag, cell, at < block.labelColumns ? '' : ' class="figure"')).join('')}</tr>`;
      return `<table>${row('th', block.head)}\n${block.rows.map((cells) => row('td', cells)).join('\n')}</table>`;
    }
    case 'record': {
      const fields = block.fields.map(([label, value]) => element('dt', label) + element('dd', value));
      return `<article>${element('h3', block.heading)}<dl>${fields.join('')}</dl></article>`;
    }
  }
}

/** All text reaches the page through here. */
function element(tag: string, text: string, attributes = ''): string {
  const escaped = printable(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<${tag}${attributes}>${escaped}</${tag}>`;
}
