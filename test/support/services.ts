// Mock responses in the formats that the services document.

export const WIKIPEDIA_RESPONSE = {
  batchcomplete: true,
  query: {
    pages: [
      { pageid: 1, index: 2, title: 'Beekeeping', extract: 'Keeping bees.\n', fullurl: 'https://wiki.test/Beekeeping' },
      {
        pageid: 2,
        index: 1,
        title: 'Honey bee',
        extract: 'A bee that dances.',
        fullurl: 'https://wiki.test/Honey_bee',
      },
    ],
  },
}

const GEOCODING_RESPONSE = {
  results: [{ name: 'Lisbon', admin1: 'Lisbon', country: 'Portugal', latitude: 38.7, longitude: -9.1 }],
  generationtime_ms: 0.4,
}

const FORECAST_RESPONSE = {
  current: { temperature_2m: 31.5, relative_humidity_2m: 40, wind_speed_10m: 12, weather_code: 0 },
  daily: {
    time: ['2026-07-01', '2026-07-02'],
    temperature_2m_min: [20, 18],
    temperature_2m_max: [33, 24],
    precipitation_probability_max: [60, null],
    weather_code: [80, 95],
  },
}

export const RSS_RESPONSE = `<?xml version="1.0"?><rss version="2.0"><channel><title>The Daily</title>
<item><title>Trams &amp; buses return</title><link>https://news.test/1</link><pubDate>Wed, 01 Jul 2026 08:00:00 GMT</pubDate>
<description>&lt;a href="x"&gt;Lisbon&lt;/a&gt;&amp;nbsp;cheers</description><source url="https://post.test">The Post</source></item>
<item><title><![CDATA[Rain <soon>]]></title><link>https://news.test/2</link></item></channel></rss>`

/** Sends the mock response of the service that the request's path selects. */
export function handleServiceRequest(response, { url }) {
  const { pathname, searchParams } = new URL(url, 'http://localhost')
  if (pathname.startsWith('/rss')) return response.end(RSS_RESPONSE)
  const geocodingResponse = searchParams.get('name') === 'Atlantis' ? { generationtime_ms: 0.1 } : GEOCODING_RESPONSE
  const reply = {
    '/w/api.php': WIKIPEDIA_RESPONSE,
    '/v1/search': geocodingResponse,
    '/v1/forecast': FORECAST_RESPONSE,
  }[pathname]
  return response.writeHead(reply ? 200 : 404, { 'content-type': 'application/json' }).end(JSON.stringify(reply))
}

/** Returns the `services` option that directs every built-in tool to the mock server at `url`. */
export const getServiceUrls = ({ url }) => ({
  wikipedia: url,
  geocoding: url,
  weather: url,
  news: `${url}/rss?q={query}`,
})
