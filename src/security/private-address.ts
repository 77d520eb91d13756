import ipaddr from 'ipaddr.js'

const GLOBAL_IPV6_RANGE = ipaddr.IPv6.parseCIDR('2000::/3')
/** On an IPv6-only network every IPv4 host is reached through this prefix (RFC 6052). */
const NAT64_RANGE = ipaddr.IPv6.parseCIDR('64:ff9b::/96')
/** Azure serves each virtual machine's configuration at this public address. */
const AZURE_PLATFORM_ADDRESS = '168.63.129.16'

/** Returns the hostname of `url` without the brackets around an IPv6 address. */
export function getUnbracketedHostname(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '')
}

/** Returns true unless `text` is a public unicast IP address. */
export function isPrivateAddress(text: string): boolean {
  if (!ipaddr.isValid(text)) return true
  const address = ipaddr.process(text)
  if (address instanceof ipaddr.IPv4)
    return address.range() !== 'unicast' || address.toString() === AZURE_PLATFORM_ADDRESS
  if (address.match(NAT64_RANGE)) return isPrivateAddress(address.toByteArray().slice(12).join('.'))
  return !address.match(GLOBAL_IPV6_RANGE) || address.range() !== 'unicast'
}
