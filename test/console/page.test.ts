/** The console in Chromium. Its suites share this file, and so one browser. */
import { approvals } from './approvals';
import { describeInBrowser } from './browser';
import { browsing } from './browsing';
import { connection } from './connection';
import { conversation } from './conversation';
import { forms } from './forms';
import { hostileText } from './hostile-text';
import { outcomes } from './outcomes';

describeInBrowser('the console', () => {
  describe('conversation', conversation);
  describe('forms', forms);
  describe('outcomes', outcomes);
  describe('approvals', approvals);
  describe('browsing', browsing);
  describe('connection', connection);
  describe('hostile text', hostileText);
});
