/** One person's views, with the tabs between them. Another person gets another workspace, and nothing of this one. */
import { button, type Child, fill, h, type View } from './dom.js';
import { connection } from './server/connection.js';
import type { Identity } from './server/shapes.js';
import { accountOf, verbatim } from './text.js';
import { ActionsView } from './views/actions.js';
import { ApprovalsView } from './views/approvals.js';
import { AskView } from './views/ask.js';
import { AuditView } from './views/audit.js';
import { MetricsView } from './views/metrics.js';

export class Workspace {
  readonly #badge = h('span', { class: 'badge', hidden: true });
  readonly #ask = new AskView(() => void this.#approvals.refresh());
  readonly #approvals: ApprovalsView = new ApprovalsView((waiting, hasMore) => {
    const { length } = waiting.filter((pendingId) => pendingId !== this.#ask.thread.openId);
    this.#badge.hidden = length === 0;
    fill(this.#badge, `${length}${hasMore ? '+' : ''}`, h('span', 'off-screen', ' waiting'));
  });
  readonly #tabs: readonly { readonly view: View; readonly link: HTMLAnchorElement }[];

  constructor(readonly owner: Identity) {
    const actions = new ActionsView({
      onExample: (sentence) => this.#goToAsk().thread.say(sentence),
      onFillIn: (action) => this.#goToAsk().thread.fillIn(action),
    });
    const views = [
      this.#ask,
      this.#approvals,
      actions,
      ...(owner.readsAudit ? [new AuditView()] : []),
      new MetricsView(),
    ];
    this.#tabs = views.map((view) => ({
      view,
      link: h(
        'a',
        { href: `#${view.title.toLowerCase()}` },
        view.title,
        view === this.#approvals && [' ', this.#badge],
      ),
    }));
  }

  header(): Child {
    const { principal, name = accountOf(principal), groups, tenant } = this.owner;
    const about = [tenant ?? [], groups].flat().join(', ');
    const who = principal.startsWith('session:')
      ? h('span', 'aside', 'Not signed in')
      : h('span', { title: about }, h('span', 'off-screen', 'Signed in as '), verbatim(name));
    const signOut = button('quiet', 'Sign out', () => {
      connection.useToken(undefined);
      location.reload();
    });
    return [
      h(
        'nav',
        {},
        this.#tabs.map(({ link }) => link),
      ),
      h('div', 'account', who, connection.hasToken && signOut),
    ];
  }

  /** Views stay in the page while hidden, so that a call's countdown and outcome go on behind another tab. */
  screens(): Child {
    return this.#tabs.map(({ view }) => view.element);
  }

  followAddress(): void {
    const shown = this.#tabs.find(({ link }) => link.hash === location.hash)?.view ?? this.#ask;
    for (const { view, link } of this.#tabs) {
      view.element.hidden = view !== shown;
      link.ariaCurrent = view === shown ? 'page' : null;
    }
    document.title = `${shown.title} · Console`;
    scrollTo(0, 0);
    shown.element.querySelector('h1')?.focus();
    shown.open();
  }

  async refresh(): Promise<void> {
    await Promise.all(this.#tabs.map(async ({ view }) => view.refresh?.()));
  }

  #goToAsk(): AskView {
    history.pushState(undefined, '', '#ask');
    this.followAddress();
    return this.#ask;
  }
}
