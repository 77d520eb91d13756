import type { RunHeader } from '../../core/log/events.ts'
import type { RunNode } from '../../core/log/run-node.ts'

const FNV_OFFSET = 0x6c62272e07bb014262b821756295c58dn
const FNV_PRIME = 2n ** 88n + 0x13bn

/**
 * Derives trace and span ids deterministically from a run's log. A call therefore knows its span id before the span
 * exists, a resumed run continues the same trace, and a saved run exports the same ids as it did live.
 */
export class SpanIdGenerator {
  readonly traceId: string
  private readonly base: bigint

  constructor({ id }: RunHeader) {
    // Hash `id` twice, so that its last characters also affect every digit.
    const hash = [...id, ...id.padEnd(32)].reduce(
      (sum, character) => BigInt.asUintN(128, (sum ^ BigInt(character.codePointAt(0)!)) * FNV_PRIME),
      FNV_OFFSET,
    )
    this.traceId = hash.toString(16).padStart(32, '0')
    this.base = BigInt.asUintN(64, hash ^ (hash >> 64n)) | (1n << 63n)
  }

  get runSpanId(): string {
    return this.deriveSpanId(0)
  }

  getNodeSpanId({ ordinal }: RunNode): string {
    return this.deriveSpanId(2 * ordinal + 1)
  }

  /** `seq` is the sequence number of the call's start event. */
  getCallSpanId(seq: number): string {
    return this.deriveSpanId(2 * seq)
  }

  private deriveSpanId(number: number): string {
    return (this.base ^ BigInt(number)).toString(16)
  }
}
