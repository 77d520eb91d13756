import type { LabelKey } from '../ui/i18n/translate.ts'

import article from './article.yaml?raw'
import audit from './audit.yaml?raw'
import briefing from './briefing.yaml?raw'
import broken from './broken.yaml?raw'
import dayOut from './day-out.yaml?raw'
import financialReport from './financial-report.yaml?raw'
import refunds from './refunds.yaml?raw'
import retrieval from './retrieval.yaml?raw'
import reviewLoop from './review-loop.yaml?raw'
import searchRace from './search-race.yaml?raw'

/** The example plans. The first one opens on the first visit. */
export const EXAMPLES: readonly { label: LabelKey; text: string }[] = [
  { label: 'examples.overview', text: dayOut },
  { label: 'examples.chain', text: article },
  { label: 'examples.parallel', text: briefing },
  { label: 'examples.race', text: searchRace },
  { label: 'examples.waves', text: financialReport },
  { label: 'examples.branch', text: retrieval },
  { label: 'examples.approval', text: refunds },
  { label: 'examples.loop', text: reviewLoop },
  { label: 'examples.replan', text: audit },
  { label: 'examples.broken', text: broken },
]
