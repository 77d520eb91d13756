/**
 * Passes the messages that other tabs send on the channel `name` to `onMessage`, until `signal` is aborted. Returns a
 * function that sends one.
 */
export function openTabChannel<Message>(
  name: string,
  signal: AbortSignal,
  onMessage: (message: Message) => void,
): (message: Message) => void {
  const channel = new BroadcastChannel(name)
  channel.addEventListener('message', ({ data }) => onMessage(data))
  signal.addEventListener('abort', () => channel.close())
  // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a channel has no target origin
  return (message) => void (signal.aborted || channel.postMessage(message))
}
