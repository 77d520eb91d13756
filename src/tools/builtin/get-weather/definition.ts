import { defineBuiltinTool } from '../shared/builtin-tool.ts'
import { createParamsSchema, LANGUAGE_SCHEMA, NON_EMPTY_STRING_SCHEMA } from '../shared/param-schemas.ts'

export const GET_WEATHER_TOOL = defineBuiltinTool({
  name: 'get_weather',
  description:
    'Gets the weather now and the forecast. Gives { place, temp, sky, rain, wind, humidity, days: [{ date, min, max, sky, rain }] }, in °C and km/h; rain is a chance in %.',
  params: createParamsSchema(['city'], {
    city: { ...NON_EMPTY_STRING_SCHEMA, description: 'Such as Lisbon, or Paris, Texas' },
    days: { type: 'integer', minimum: 1, maximum: 16, default: 3 },
    language: LANGUAGE_SCHEMA,
  }),
  idempotent: true,
  services: {
    geocoding: { defaultUrl: 'https://geocoding-api.open-meteo.com' },
    weather: { defaultUrl: 'https://api.open-meteo.com' },
  },
})
