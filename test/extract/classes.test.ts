import 'reflect-metadata';
import { Exclude, Expose, Transform, Type } from 'class-transformer';
import * as is from 'class-validator';
import { decodeReply, renderSchema } from 'tinystruct-typesafe/extract';
import { outcome } from './outcomes';

class Desk {
  @is.IsInt() @is.Min(1) seats!: number;
}
class Hall {
  @is.IsString() name!: string;
}

test('nested classes, lists and unions give instances', async () => {
  const subTypes = [
    { name: 'desk', value: Desk },
    { name: 'hall', value: Hall },
  ];
  class Plan {
    @is.ValidateNested() @Type(() => Hall) venue!: Hall;
    @is.ValidateNested({ each: true })
    @Type(() => Object, { discriminator: { property: 'kind', subTypes } })
    places!: object[];
  }
  const plan = await outcome(Plan, '{Venue: {name: "A"}, places: [{seats: "2"}, {kind: "Hall", name: "B"}]}');
  expect(plan).toBeInstanceOf(Plan);
  expect(plan).toEqual({ venue: expect.any(Hall), places: [expect.any(Desk), expect.any(Hall)] });
  expect(await outcome(Plan, '{venue: {name: "A"}, places: [{kind: "desk", seats: 0}]}')).toEqual([
    '$.places[0].seats: must be at least 1, got 0',
  ]);
});

test('a date is a real day', async () => {
  class Visit {
    @is.IsDate() @Type(() => Date) day!: Date;
  }
  expect(await outcome(Visit, '{day: "2031-03-01"}')).toEqual({ day: new Date('2031-03-01') });
  for (const day of ['"2031-02-30"', '"01/02/2031"'])
    expect(await outcome(Visit, `{day: ${day}}`)).toEqual([expect.stringMatching(/^\$\.day: .*date/)]);
});

test('decorators are described to the model', () => {
  enum Level {
    Low,
    High,
  }
  enum Size {
    Small = 'S',
    S = 'Small',
  }
  class Everything extends Desk {
    @is.IsEnum(Level) level!: Level;
    @is.IsEnum(Size) size!: Size;
    @is.IsIn(['a', 'b']) letter!: string;
    @is.Equals('v1') version!: string;
    @is.IsNumber() @is.IsPositive() @is.Max(9) @is.IsDivisibleBy(3) share!: number;
    @is.IsNegative() debt!: number;
    @is.Length(1, 3) @is.Matches(/^[a-z]+$/) code!: string;
    @is.MinLength(1) @is.MaxLength(2) @is.Matches(/^a/i) loose!: string;
    @is.IsOptional() @is.IsEmail() email?: string;
    @is.IsBoolean() open!: boolean;
    @is.ArrayMinSize(1) @is.ArrayMaxSize(2) @is.ArrayUnique() @is.IsString({ each: true }) tags!: string[];
  }
  expect(renderSchema(Everything)).toBe(`{
  level: 0 | 1,
  size: "S" | "Small",
  letter: "a" | "b",
  version: "v1",
  share: number, // Must be a multiple of 3 and be at most 9 and be more than 0.
  debt: number, // Must be less than 0.
  code: string, // Must match /^[a-z]+$/ and have at least 1 characters and have at most 3 characters.
  loose: string, // Must have at most 2 characters and have at least 1 characters.
  email?: string, // Must be a valid email, like name@example.com.
  open: boolean,
  tags: string[], // Must have at most 2 items and have at least 1 items.
  seats: integer, // Must be at least 1.
}`);
});

test('class-validator has the last word, with custom and asynchronous constraints', async () => {
  const IsFree = is.ValidateBy({
    name: 'isFree',
    async: true,
    validator: { validate: async (room) => room !== 'Hall', defaultMessage: () => 'is taken' },
  });
  class Guest {
    @Expose({ name: 'e_mail' }) @is.IsEmail() email!: string;
  }
  class Stay {
    @IsFree room!: string;
    @is.ValidateNested({ each: true }) @Type(() => Guest) guests!: Guest[];
  }
  expect(await outcome(Stay, '{room: "Hall", guests: [{e_mail: "nobody"}]}')).toEqual([
    '$.room: is taken',
    '$.guests[0].e_mail: email must be an email',
  ]);
  expect(await outcome(Stay, '{room: "Loft", guests: [{e_mail: "a@example.com"}]}')).toEqual({
    room: 'Loft',
    guests: [{ email: 'a@example.com' }],
  });
});

test('transforms, conditions, defaults and exclusions apply', async () => {
  class Order {
    @Transform(({ value }) => value.trim()) @is.MaxLength(2) code!: string;
    @is.ValidateIf((order) => order.code === 'XL') @is.MinLength(5) reason?: string;
    @is.IsOptional() @is.IsInt() count: number = 1;
    @Exclude() @is.IsBoolean() isApproved: boolean = false;
  }
  expect(await outcome(Order, '{code: " S  ", reason: "", count: null}')).toEqual({
    code: 'S',
    reason: '',
    count: 1,
    isApproved: false,
  });
  expect(await outcome(Order, '{code: "XL", reason: ""}')).toEqual([expect.stringMatching(/^\$\.reason/)]);
  expect(await outcome(Order, '{code: "S", reason: "", count: 2, isApproved: true}')).toMatchObject({
    isApproved: false,
  });
});

test('a class may hold itself, a map and a set', async () => {
  class Floor {
    @is.IsOptional() @is.ValidateNested() @Type(() => Floor) above?: Floor;
    @is.IsOptional() @is.ValidateNested({ each: true }) @Type(() => Desk) desks?: Map<string, Desk>;
    @is.IsOptional() @is.IsString({ each: true }) @Type(() => String) tags?: Set<string>;
  }
  const floor = (await outcome(Floor, '{above: {desks: {A_1: {seats: "2"}}}, tags: "quiet"}')) as Floor;
  expect(floor.above).toBeInstanceOf(Floor);
  expect(floor.above!.desks!.get('A_1')).toBeInstanceOf(Desk);
  expect([...floor.tags!]).toEqual(['quiet']);
  expect(floor.tags).toBeInstanceOf(Set);
  expect(await outcome(Floor, '{desks: {size: {seats: 2}}}')).toEqual([
    '$.desks.size: is not an allowed key',
  ]);
});

test('a key that class-transformer would lose is an error', async () => {
  class Tally {
    @is.IsObject() counts!: Record<string, number>;
  }
  expect(await outcome(Tally, '{"counts": {"class": 1}}')).toEqual({ counts: { class: 1 } });
  for (const key of ['__proto__', 'constructor', 'toString'])
    expect(await outcome(Tally, `{"counts": {"${key}": 1}}`)).toEqual([
      `$.counts.${key}: is a key that a class instance cannot hold`,
    ]);
});

test('a class that cannot be built says what it lacks', async () => {
  class Bare {
    name!: string;
  }
  class Untyped {
    @is.ValidateNested() desk!: Desk;
  }
  await expect(decodeReply(Bare, '{}')).rejects.toThrow(/no properties with class-validator decorators/);
  await expect(decodeReply(Untyped, '{}')).rejects.toThrow(/Add @Type.*Untyped\.desk/);
});
