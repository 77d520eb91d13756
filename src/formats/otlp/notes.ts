const NOTE_MESSAGES = {
  repeated: 'Duplicate spans, counted once',
  orphans: 'Spans whose parent is not in the trace, shown at the top level',
  circular: 'Spans that are their own ancestors, shown at the top level',
  unended: 'Spans whose end time is missing or precedes their start, shown with zero duration',
  skewed: 'Spans that start before their parent, as with clock skew, shifted later with their descendants',
  flattened: 'Spans that exceed the maximum group depth, shown as siblings in the deepest group',
  droppedLinks:
    'Links that are not drawn, because they target another trace, an ancestor or a descendant, or form a cycle',
  unevenLoops: 'Loops whose items ran different nodes, shown as groups of item_0, item_1 and so on',
  unknownStatus: 'Spans whose dagscope.status is not one that dagscope writes, shown as unfinished',
  inferred: 'Spans with no links, whose order is inferred from timing and drawn dashed',
}

/** Counts, by kind, what a trace import converted or dropped. */
export class TraceImportNotes {
  private readonly counts = new Map<keyof typeof NOTE_MESSAGES, number>()

  addNote(noteKind: keyof typeof NOTE_MESSAGES, count = 1): void {
    if (count > 0) this.counts.set(noteKind, (this.counts.get(noteKind) ?? 0) + count)
  }

  listNotes(): string[] {
    return [...this.counts].map(([noteKind, count]) => `${NOTE_MESSAGES[noteKind]}: ${count.toLocaleString('en')}.`)
  }
}
