import type { Socket } from 'node:net';

const signals = new WeakMap<Socket, AbortSignal>();

/** Aborts when a caller hangs up. A signal is costly to make, so the requests of one connection share one. */
export function closeSignal(socket: Socket): AbortSignal {
  if (socket.destroyed) return AbortSignal.abort();
  let signal = signals.get(socket);
  if (signal === undefined) {
    const controller = new AbortController();
    socket.once('close', () => controller.abort());
    signals.set(socket, (signal = controller.signal));
  }
  return signal;
}
