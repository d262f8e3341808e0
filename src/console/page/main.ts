/** Finds out who is signed in, shows their workspace, and keeps it fresh. */
import { announce, announcer, type Child, fill, h } from './dom.js';
import { failureNotice } from './parts/notice.js';
import { api, catalog, session } from './server/api.js';
import { connection, failureOf } from './server/connection.js';
import type { Identity } from './server/shapes.js';
import { SignInView } from './views/sign-in.js';
import { Workspace } from './workspace.js';

const REFRESH_MS = 10_000;

const brand = h('span', 'brand', h('img', { src: 'console/icon.svg', alt: '' }), 'Console');
const header = h('div', {}, brand);
const main = h('main');
const signIn = new SignInView((token) => {
  connection.useToken(token);
  void start();
});

/** It is kept, off the page, while its owner signs in again, so that nothing they typed is lost. */
let workspace: Workspace | undefined;
let isOnShow = false;
let isRefreshing = false;

function showInstead(screen: Child): void {
  isOnShow = false;
  announce('');
  fill(header, brand);
  fill(main, screen);
}

function isOwner({ principal, tenant }: Identity): boolean {
  return workspace?.owner.principal === principal && workspace.owner.tenant === tenant;
}

async function start(): Promise<void> {
  try {
    // Alone, and first: requests that overlap would each be given an anonymous session of their own.
    session.me = await api.me();
    await catalog.refresh();
  } catch (error) {
    const failure = failureOf(error);
    if (failure.code !== 'UNAUTHENTICATED')
      showInstead(failureNotice('The console could not start', failure, start));
    return;
  }
  if (!workspace || !isOwner(session.me)) workspace = new Workspace(session.me);
  isOnShow = true;
  fill(header, brand, workspace.header());
  fill(main, workspace.screens());
  workspace.followAddress();
  await workspace.refresh();
}

async function refresh(): Promise<void> {
  if (!isOnShow || isRefreshing || document.hidden) return;
  isRefreshing = true;
  // A host application's cookie can come to stand for someone else, with no refusal to tell of it.
  const me = await api.me().catch(failureOf);
  isRefreshing = false;
  if (!('principal' in me) || isOwner(me)) return workspace?.refresh();
  showInstead(undefined);
  await start();
}

connection.onUnauthenticated = (reason) => {
  if (reason) signIn.explain(reason);
  if (signIn.element.isConnected) return;
  showInstead(signIn.element);
  document.title = `${signIn.title} · Console`;
  signIn.open();
};
addEventListener('hashchange', () => isOnShow && workspace?.followAddress());
document.addEventListener('visibilitychange', () => void refresh());
setInterval(() => void refresh(), REFRESH_MS);

fill(document.body, h('header', 'top', header), main, announcer);
void start();
