import { IDENTIFIER } from '../json';
import type { Shape, Slot } from '../schema/shape';
import { findReuse, isWorthSaying } from './walk';

/** A schema as a TypeScript-like type, which costs fewer tokens than JSON Schema and which models read well. */
export function renderType(root: Slot): string {
  const { names } = findReuse(root);

  const union = (slot: Slot, indent: string): string =>
    slot.shapes.map((shape) => names.get(shape) ?? body(shape, indent)).join(' | ') || 'never';

  const item = (slot: Slot, indent: string): string => {
    const remarks = remarksOn(slot);
    return `${union(slot, indent)}${remarks && ` /* ${remarks} */`}`;
  };

  const body = (shape: Shape, indent: string): string => {
    if (shape.values) return shape.values.map((value) => JSON.stringify(value)).join(' | ');
    if (shape.type === 'object') return object(shape, indent);
    if (shape.type !== 'array') return shape.type;
    const items = item(shape.items, indent);
    const list = /^\w+$/.test(items) ? `${items}[]` : `Array<${items}>`;
    if (shape.prefixItems.length === 0) return list;
    const rest = shape.items.shapes.length > 0 ? [`...${list}`] : [];
    return `[${[...shape.prefixItems.map((slot) => item(slot, indent)), ...rest].join(', ')}]`;
  };

  const object = (shape: Shape, indent: string): string => {
    const inner = `${indent}  `;
    const line = (name: string, slot: Slot): string => {
      const [type, remarks] = [union(slot, inner), remarksOn(slot)];
      if (remarks && type.includes('\n')) return `${inner}// ${remarks}\n${inner}${name}: ${type},\n`;
      return `${inner}${name}: ${type},${remarks && ` // ${remarks}`}\n`;
    };
    const lines = [...shape.properties].map(([key, slot]) =>
      line(`${IDENTIFIER.test(key) ? key : JSON.stringify(key)}${shape.required.has(key) ? '' : '?'}`, slot),
    );
    if (shape.otherKeys === 'map') lines.push(line('[key: string]', shape.slotFor()));
    return `{\n${lines.join('')}${indent}}`;
  };

  const definitions = [...names].map(([shape, name]) => `type ${name} = ${body(shape, '')}\n\n`);
  const remarks = remarksOn(root);
  return `${definitions.join('')}${remarks && `// ${remarks}\n`}${union(root, '')}`;
}

function remarksOn(slot: Slot): string {
  const demands = slot.shapes.flatMap((shape) =>
    shape.constraints.filter((constraint) => isWorthSaying(constraint, shape)).map(({ demand }) => demand),
  );
  const descriptions = [
    slot.description,
    ...slot.shapes.flatMap(({ rules }) => rules.map((rule) => rule.description)),
  ];
  const remarks = [
    ...new Set(descriptions),
    demands.length > 0 && `Must ${[...new Set(demands)].join(' and ')}.`,
  ];
  return remarks.filter(Boolean).join(' ').replace(/\s+/g, ' ');
}
