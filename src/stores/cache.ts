/** Remembers a model's answers. It never fails: a cache that is down or unreadable is a miss. */
export interface Cache {
  get(key: string): Promise<string | undefined>;
  set(key: string, value: string): Promise<void>;
  close(): Promise<void>;
}
