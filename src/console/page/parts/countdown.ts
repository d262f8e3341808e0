import { h } from '../dom.js';
import { connection } from '../server/connection.js';
import { timeLeft } from '../text/format.js';

const SOON_MS = 30_000;

/** It stops by itself once it is off the page. */
export function countdown(expiresAt: number, onExpiry: () => void): HTMLElement {
  const element = h('span', { class: 'countdown', role: 'timer' });
  const draw = (): number => {
    const left = Math.max(0, expiresAt - connection.now());
    element.textContent = `${timeLeft(left)} left`;
    element.classList.toggle('warning', left < SOON_MS);
    return left;
  };
  const timer = setInterval(() => {
    if (element.isConnected && draw() > 0) return;
    clearInterval(timer);
    if (element.isConnected) onExpiry();
  }, 1000);
  draw();
  return element;
}
