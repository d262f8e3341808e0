import { type DocumentRange, type Documents, placesOnlyIn, type StoredDocument } from '../documents';
import type { Database } from './database';

/** Each writes $2 and $3 under the id $1 if the body there is $4, and returns a row if it did. */
const CREATE =
  'INSERT INTO typesafe_documents SELECT $1, $2, $3 WHERE $4::text IS NULL ON CONFLICT DO NOTHING';
const CHANGE = 'UPDATE typesafe_documents SET body = $2, positions = $3 WHERE id = $1 AND body = $4';
const DELETE =
  'DELETE FROM typesafe_documents WHERE id = $1 AND body = $4 AND $2::text IS NULL AND $3::jsonb IS NULL';

const withIndexes = (write: string): string => `
WITH written AS (${write} RETURNING id),
left_places AS (
  DELETE FROM typesafe_document_index USING written, unnest($5::text[], $6::text[]) AS old (old_name, old_place)
  WHERE name = old_name AND place = old_place
),
new_places AS (
  INSERT INTO typesafe_document_index
  SELECT name, place, id FROM written, unnest($7::text[], $8::text[]) AS new (name, place) ON CONFLICT DO NOTHING
)
SELECT FROM written`;

export class PostgresDocuments implements Documents {
  constructor(private readonly database: Database) {}

  async read(id: string): Promise<StoredDocument | undefined> {
    return (await this.database.query<StoredDocument>('SELECT * FROM typesafe_documents WHERE id = $1', [id]))
      .rows[0];
  }

  async replace(id: string, previous?: StoredDocument, next?: StoredDocument): Promise<boolean> {
    if (!previous && !next) return !(await this.read(id));
    const columns = [placesOnlyIn(previous, next), placesOnlyIn(next, previous)].flatMap((places) => [
      places.map(([index]) => index),
      places.map(([, position]) => position),
    ]);
    const statement = withIndexes(previous ? (next ? CHANGE : DELETE) : CREATE);
    const values = [id, next?.body, next?.positions, previous?.body, ...columns];
    return (await this.database.query(statement, values)).rowCount === 1;
  }

  async list(index: string, { above, below, isDescending, limit }: DocumentRange): Promise<StoredDocument[]> {
    const { rows } = await this.database.query<StoredDocument>(
      'SELECT * FROM typesafe_page($1, $2, $3, $4, $5)',
      [index, above, below, isDescending, limit],
    );
    return rows;
  }
}
