import { ConflictException, Inject, Injectable, NotFoundException, Scope } from '@nestjs/common';
import { REQUEST } from '@nestjs/core';
import { Action, Argument } from 'tinystruct-typesafe';

export enum Room {
  Attic = 'ATTIC',
  Garden = 'GARDEN',
}

export interface SignedInRequest {
  user?: { readonly id: string };
}

const ROOM = { key: 'room', description: 'The meeting room.', type: 'enum', values: Room } as const;

/** Who has each room. */
@Injectable()
export class Calendar extends Map<Room, string | undefined> {}

/** One is made for each call, so it knows who is asking. */
@Injectable({ scope: Scope.REQUEST })
export class Bookings {
  constructor(
    private readonly calendar: Calendar,
    @Inject(REQUEST) private readonly request: SignedInRequest,
  ) {}

  @Action({ name: 'list-bookings', description: 'List who has booked which meeting room.', effect: 'read' })
  list(): Calendar {
    return this.calendar;
  }

  @Action({ name: 'book-room', description: 'Book a meeting room.' })
  book(@Argument(ROOM) room: Room): Calendar {
    if (this.calendar.has(room)) throw new ConflictException('That room is taken.');
    return this.calendar.set(room, this.request.user?.id);
  }

  @Action({ name: 'cancel-booking', description: 'Cancel the booking of a room.', effect: 'destructive' })
  cancel(@Argument(ROOM) room: Room): Calendar {
    if (this.calendar.get(room) !== this.request.user?.id)
      throw new NotFoundException('You have not booked that room.');
    this.calendar.delete(room);
    return this.calendar;
  }
}
