/** A shorter key is a placeholder for a local server, such as "ollama", and may occur as a word in a reply. */
const MIN_KEY_LENGTH = 12

/** Redacts an API key from a streamed reply. Some proxies respond to a bad request with status 200 and echo the key. */
export class KeyRedactor {
  /** The suffix of the received text that is a prefix of the key. */
  bufferedText = ''

  constructor(private readonly key = '') {}

  redactChunk(chunk: string): string {
    const { key } = this
    if (key.length < MIN_KEY_LENGTH) return chunk
    const text = (this.bufferedText + chunk).replaceAll(key, '[key]')
    let end = Math.max(0, text.length - key.length)
    while (!key.startsWith(text.slice(end))) end++
    this.bufferedText = text.slice(end)
    return text.slice(0, end)
  }
}
