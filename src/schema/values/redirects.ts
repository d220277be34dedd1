const WEB_ADDRESS = /^https?:\/\/\S+$/i;

function percentDecoded(text: string): string | undefined {
  try {
    return decodeURIComponent(text);
  } catch {
    return undefined;
  }
}

/** An address in Base64 starts with the letters for `http`, perhaps after a short prefix. */
function base64Decoded(text: string): string | undefined {
  const [encoded] = /aHR0c[\w+/-]+(?==*$)/.exec(text) ?? [];
  return encoded === undefined ? undefined : Buffer.from(encoded, "base64url").toString();
}

function addressIn(value: string): string | undefined {
  const once = percentDecoded(value) ?? value;
  return [once, percentDecoded(once), base64Decoded(once)].find((text) => text !== undefined && WEB_ADDRESS.test(text));
}

/** The addresses that a link carries, each with the name of its parameter. One that stands in the path has the name `""`. */
export function carriedAddresses(link: string): { readonly name: string; readonly address: string }[] {
  if (!/.(?:https?(?::|%3A|%253A)|aHR0c)/i.test(link)) return [];
  const [, rest] = /^[^?]+?\/(https?:\/\/.*)/i.exec(link) ?? [];
  if (rest !== undefined) return [{ name: "", address: rest }];
  const [path = "", ...query] = link.split(/[?#]/);
  return [...path.split(/[/;]/), ...query.join("?").split("&")].flatMap((part) => {
    const [, name = "", value = part] = /^([\w.-]+)=(?!=*$)(.*)$/s.exec(part) ?? [];
    const address = addressIn(value);
    return address === undefined ? [] : { name, address };
  });
}
