/** Puts the views together: which is on show, who is signed in, and what is kept fresh. */
import { announcer, button, fill, h, type View } from './dom.js';
import { failureNotice } from './parts/notice.js';
import { catalog } from './server/api.js';
import { connection, failureOf } from './server/connection.js';
import { ActionsView } from './views/actions.js';
import { ApprovalsView } from './views/approvals.js';
import { AskView } from './views/ask.js';
import { MetricsView } from './views/metrics.js';
import { SignInView } from './views/sign-in.js';

const REFRESH_MS = 10_000;

const badge = h('span', { class: 'badge', hidden: true });
const approvals = new ApprovalsView((waiting) => {
  badge.hidden = waiting === 0;
  fill(badge, String(waiting), h('span', 'off-screen', ' waiting'));
});
const ask = new AskView(() => void approvals.refresh());
const actions = new ActionsView({
  onExample: (sentence) => goToAsk().preview(sentence),
  onFillIn: (action) => goToAsk().fillIn(action),
});
const metrics = new MetricsView();
const signIn = new SignInView((token) => {
  connection.useToken(token);
  void start();
});

const tabs = [ask, approvals, actions, metrics].map((view) => ({
  view,
  link: h('a', { href: `#${view.title.toLowerCase()}` }, view.title, view === approvals && [' ', badge]),
}));
const navigation = h(
  'nav',
  { hidden: true },
  tabs.map(({ link }) => link),
);
const signOut = button('quiet', 'Sign out', () => {
  ask.reset();
  connection.useToken(undefined);
  location.reload();
});
const startUp = h('div');
/** Views stay in the page while hidden, so that a call's countdown and outcome go on behind another tab. */
const screens = [startUp, signIn.element, ...tabs.map(({ view }) => view.element)];

function showOnly(element: HTMLElement): void {
  for (const screen of screens) screen.hidden = screen !== element;
  navigation.hidden = element === startUp || element === signIn.element;
  signOut.hidden = !connection.hasToken;
}

function show(view: View): void {
  showOnly(view.element);
  document.title = `${view.title} · Console`;
  for (const tab of tabs) tab.link.ariaCurrent = tab.view === view ? 'page' : null;
  view.element.querySelector('h1')?.focus();
  view.open();
}

function followAddress(): void {
  show(tabs.find(({ link }) => link.hash === location.hash)?.view ?? ask);
}

function goToAsk(): AskView {
  history.pushState(undefined, '', '#ask');
  followAddress();
  return ask;
}

function refresh(): void {
  if (navigation.hidden || document.hidden) return;
  void approvals.refresh();
  if (!metrics.element.hidden) void metrics.refresh();
}

async function start(): Promise<void> {
  try {
    // Alone, and first: requests that overlap would each be given an anonymous session of their own.
    await catalog.refresh();
    followAddress();
    refresh();
  } catch (error) {
    const failure = failureOf(error);
    if (failure.code === 'UNAUTHENTICATED') return;
    fill(startUp, failureNotice('The console could not start', failure, start));
    showOnly(startUp);
  }
}

connection.onUnauthenticated = (reason) => {
  ask.reset();
  if (reason) signIn.explain(reason);
  show(signIn);
};
addEventListener('hashchange', () => navigation.hidden || followAddress());
document.addEventListener('visibilitychange', refresh);
setInterval(refresh, REFRESH_MS);

const brand = h('span', 'brand', h('img', { src: 'console/icon.svg', alt: '' }), 'Console');
showOnly(startUp);
fill(
  document.body,
  h('header', 'top', h('div', {}, brand, navigation, signOut)),
  h('main', {}, screens),
  announcer,
);
void start();
