type Body = string | Uint8Array;

export function record(type: string, url: string, block: Body, fields = ""): Buffer {
  const bytes = Buffer.from(block);
  const head = `WARC/1.0\r\nWARC-Type: ${type}\r\nWARC-Target-URI: ${url}\r\n${fields}Content-Length: ${bytes.length}\r\n\r\n`;
  return Buffer.concat([Buffer.from(head), bytes, Buffer.from("\r\n\r\n")]);
}

export function response(url: string, body: Body, { status = 200, headers = "Content-Type: text/html\r\n", fields = "" } = {}): Buffer {
  return record("response", url, Buffer.concat([Buffer.from(`HTTP/1.1 ${status} X\r\n${headers}\r\n`), Buffer.from(body)]), fields);
}
