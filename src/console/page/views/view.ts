export interface View {
  readonly title: string;
  readonly element: HTMLElement;
  /** Called whenever it comes on show. */
  open(): void;
}
