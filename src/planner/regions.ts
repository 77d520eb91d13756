/** States and provinces that can follow a city name. */
const STATE_NAMES = `Alabama AL, Alaska AK, Arizona AZ, Arkansas AR, California CA, Colorado CO, Connecticut CT, Delaware DE,
  Florida FL, Georgia GA, Hawaii HI, Idaho ID, Illinois IL, Indiana IN, Iowa IA, Kansas KS, Kentucky KY, Louisiana,
  Maine ME, Maryland MD, Massachusetts MA, Michigan MI, Minnesota MN, Mississippi MS, Missouri MO, Montana MT,
  Nebraska NE, Nevada NV, New Hampshire NH, New Jersey NJ, New Mexico NM, NY, North Carolina NC, North Dakota ND, Ohio OH,
  Oklahoma OK, Oregon OR, Pennsylvania PA, Rhode Island RI, South Carolina SC, South Dakota SD, Tennessee TN, Texas TX,
  Utah UT, Vermont VT, Virginia VA, WA, West Virginia WV, Wisconsin WI, Wyoming WY, DC, Alberta AB, British Columbia BC,
  Manitoba MB, New Brunswick NB, Nova Scotia NS, Ontario ON, Saskatchewan SK, New South Wales NSW, Queensland QLD,
  Tasmania, Western Australia, England, Scotland, Wales, Northern Ireland, UK, US, USA, UAE`
/** Names of both a region and a city. In a list of more than two items, they are read as cities. */
const AMBIGUOUS_REGION_PATTERN = /^(new york|washington|la|quebec|victoria|singapore|monaco|luxembourg)$/i

let regions: Set<string> | undefined

function isRegion(name: string): boolean {
  if (!regions) {
    const countries = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' })
    const letters = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ']
    const names = letters.flatMap((first) => letters.flatMap((second) => countries.of(first + second) ?? []))
    regions = new Set([...names, ...STATE_NAMES.split(/,\s+| (?=[A-Z]{2})/)].map((region) => region.toLowerCase()))
  }
  return regions.has(name.toLowerCase()) && !AMBIGUOUS_REGION_PATTERN.test(name)
}

/**
 * Whether `next` is the region of `city`, as in "Paris, Texas", rather than another item in a list of `itemCount`
 * items.
 */
export function isRegionQualifier(city: string, next: string, itemCount: number): boolean {
  return !isRegion(city) && (isRegion(next) || (itemCount === 2 && AMBIGUOUS_REGION_PATTERN.test(next)))
}
