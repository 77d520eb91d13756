import { ToolError } from '../../../runtime/tool.ts'
import { fetchServiceJson } from '../shared/service-client.ts'
import type { BuiltinContext } from '../shared/builtin-tool.ts'
import { detectLanguage } from '../shared/language.ts'

interface WeatherParams {
  city: string
  days: number
  language?: string
}

interface GeoLocation {
  name: string
  latitude: number
  longitude: number
  admin1?: string
  country?: string
}

type Measurement = number | null

interface Forecast {
  current: Record<(typeof CURRENT_VARIABLES)[number], Measurement>
  daily: Record<(typeof DAILY_VARIABLES)[number], Measurement[]> & { time: string[] }
}

const CURRENT_VARIABLES = ['temperature_2m', 'relative_humidity_2m', 'wind_speed_10m', 'weather_code'] as const
const DAILY_VARIABLES = [
  'temperature_2m_min',
  'temperature_2m_max',
  'precipitation_probability_max',
  'weather_code',
] as const

/** The WMO codes that Open-Meteo uses. */
const WEATHER_CODES: Record<string, readonly number[]> = {
  clear: [0],
  'mostly clear': [1],
  'partly cloudy': [2],
  overcast: [3],
  fog: [45, 48],
  drizzle: [51, 53, 55],
  'freezing drizzle': [56, 57],
  'light rain': [61],
  rain: [63],
  'heavy rain': [65],
  'freezing rain': [66, 67],
  'light snow': [71, 77],
  snow: [73],
  'heavy snow': [75],
  showers: [80, 81],
  'violent showers': [82],
  'snow showers': [85, 86],
  thunderstorm: [95],
  'thunderstorm with hail': [96, 99],
}

function describeWeatherCode(code: Measurement | undefined): string | null {
  return Object.keys(WEATHER_CODES).find((description) => WEATHER_CODES[description]!.includes(code ?? -1)) ?? null
}

export async function getWeather(params: WeatherParams, context: BuiltinContext): Promise<object> {
  const { name, admin1, country, latitude, longitude } = await geocodeCity(params, context)
  const query = {
    latitude,
    longitude,
    current: CURRENT_VARIABLES.join(),
    daily: DAILY_VARIABLES.join(),
    forecast_days: params.days,
    // Otherwise days would start at midnight GMT.
    timezone: 'auto',
  }
  const { current, daily } = await fetchServiceJson<Forecast>(context, 'weather', { path: '/v1/forecast', query }, [
    'current',
  ])
  const days = daily.time.map((date, dayIndex) => ({
    date,
    min: daily.temperature_2m_min[dayIndex],
    max: daily.temperature_2m_max[dayIndex],
    sky: describeWeatherCode(daily.weather_code[dayIndex]),
    rain: daily.precipitation_probability_max[dayIndex],
  }))
  return {
    place: [...new Set([name, admin1, country])].filter(Boolean).join(', '),
    temp: current.temperature_2m,
    sky: describeWeatherCode(current.weather_code),
    rain: days[0]?.rain ?? null,
    wind: current.wind_speed_10m,
    humidity: current.relative_humidity_2m,
    days,
  }
}

/** The geocoder parses qualified names such as "Paris, Texas", and matches names only in the requested language. */
async function geocodeCity({ city, language }: WeatherParams, context: BuiltinContext): Promise<GeoLocation> {
  const query = { name: city.replaceAll('，', ',').trim(), count: 1, language: detectLanguage(city, language) }
  const { results } = await fetchServiceJson<{ results?: GeoLocation[] }>(
    context,
    'geocoding',
    { path: '/v1/search', query },
    ['results', 'generationtime_ms'],
  )
  if (results?.[0]) return results[0]
  throw new ToolError(
    `No location matches "${city}". Set params.city to a city name, such as Lisbon, or Paris, Texas.`,
    {
      permanent: true,
    },
  )
}
